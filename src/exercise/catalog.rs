//! The table of topics, and the selection of an exercise by topic and seed.

use std::io::{self, Write};
use std::slice;

use serde_json::{Map, json};

use super::interface::Exercise;
use super::topics::{bound, boundary, dual, kernel, margin, multiclass, rule, separate};
use crate::data::{Source, save};
use crate::types::Rng;

#[derive(Debug)]
pub struct Topic {
    pub name: &'static str,
    pub title: &'static str,
    generate: fn(&mut Rng) -> Box<dyn Exercise>,
}

const fn define_topic<E: Exercise + 'static>(name: &'static str, title: &'static str) -> Topic {
    Topic {
        name,
        title,
        generate: |rng| Box::new(E::generate(rng)),
    }
}

static TOPICS: [Topic; 8] = [
    define_topic::<rule::RuleExercise>("rule", "The learning rule"),
    define_topic::<boundary::BoundaryExercise>("boundary", "The decision boundary"),
    define_topic::<separate::SeparateExercise>("separate", "Linear separability"),
    define_topic::<margin::MarginExercise>("margin", "The geometric margin"),
    define_topic::<bound::BoundExercise>("bound", "The mistake bound"),
    define_topic::<dual::DualExercise>("dual", "The dual form"),
    define_topic::<kernel::KernelExercise>("kernel", "The kernel perceptron"),
    define_topic::<multiclass::MulticlassExercise>("multiclass", "Three classes"),
];

/// A value of `--topic`: one topic, or all of them.
#[derive(Clone, Copy, Debug)]
pub struct TopicSet(&'static [Topic]);

/// Identifies one exercise of a set.
#[derive(Clone, Copy, Debug)]
pub struct ExerciseId {
    pub topics: TopicSet,
    /// The index of the topic within `topics`.
    pub index: usize,
    pub seed: u64,
}

impl Topic {
    pub fn is_rule(&self) -> bool {
        self.name == TOPICS[0].name
    }
}

impl Default for TopicSet {
    fn default() -> Self {
        Self(&TOPICS[..1])
    }
}

impl TopicSet {
    pub fn list_all() -> impl Iterator<Item = Self> {
        TOPICS
            .iter()
            .map(slice::from_ref)
            .chain([&TOPICS[..]])
            .map(Self)
    }

    pub fn find(name: &str) -> Option<Self> {
        Self::list_all().find(|topics| topics.name().eq_ignore_ascii_case(name))
    }

    pub fn is_exam(self) -> bool {
        self.0.len() > 1
    }

    pub fn topic_count(self) -> usize {
        self.0.len()
    }

    pub fn name(self) -> &'static str {
        if self.is_exam() {
            "all"
        } else {
            self.0[0].name
        }
    }

    pub fn title(self) -> &'static str {
        if self.is_exam() {
            "A mock exam"
        } else {
            self.0[0].title
        }
    }

    pub fn select_first(self, seed: u64) -> ExerciseId {
        ExerciseId {
            topics: self,
            index: 0,
            seed,
        }
    }

    pub fn list_exercises(self, seed: u64) -> impl Iterator<Item = ExerciseId> {
        (0..self.0.len()).map(move |index| ExerciseId {
            topics: self,
            index,
            seed,
        })
    }
}

impl ExerciseId {
    pub fn topic(self) -> &'static Topic {
        &self.topics.0[self.index]
    }

    pub fn is_last_of_set(self) -> bool {
        self.index + 1 == self.topics.topic_count()
    }

    /// Returns the next exercise of the set, or the first one for the next seed.
    pub fn to_next(self) -> Self {
        if self.is_last_of_set() {
            self.topics.select_first(self.seed.wrapping_add(1))
        } else {
            Self {
                index: self.index + 1,
                ..self
            }
        }
    }

    pub fn generate_exercise(self) -> Box<dyn Exercise> {
        let topic = self.topic();
        // Each topic has its own random stream, so that the exercises of one exam are independent.
        let stream = TOPICS
            .iter()
            .take_while(|other| other.name != topic.name)
            .count();
        (topic.generate)(&mut Rng::new(self.seed, stream as u64))
    }

    /// Writes the exercise as a dataset. If `has_key`, it includes the answer.
    pub fn write_json(self, out: &mut dyn Write, has_key: bool) -> io::Result<()> {
        let (topic, seed) = (self.topic(), self.seed);
        let exercise = self.generate_exercise();
        let question = exercise.to_paper_question();
        let givens = (!question.givens.is_empty()).then(|| format!("Given: {}.", question.givens));
        let sentences = [
            Some(exercise.format_statement()),
            givens,
            Some(question.prompt),
        ];
        let mut fields = exercise.list_fields();
        fields["topic"] = json!(topic.name);
        fields["question"] = json!(Vec::from_iter(sentences.into_iter().flatten()).join(" "));
        if has_key {
            fields["answer"] = json!(exercise.compute_key());
        }
        let (name_suffix, topic_flag) = if topic.is_rule() {
            Default::default()
        } else {
            (
                format!(": {}", topic.name),
                format!(" --topic {}", topic.name),
            )
        };
        let mut data = exercise.problem().data.clone();

        data.name = format!("Exercise {seed}{name_suffix}").into();
        data.description =
            Some(format!("From: perceptron generate exercise{topic_flag} --seed {seed}").into());
        save::write_json(out, &data, &Map::new(), Some(("exercise", fields)))
    }

    /// Returns the exercise's dataset as an in-memory source.
    pub fn to_source(self) -> io::Result<Source> {
        let mut json = Vec::new();
        self.write_json(&mut json, false)?;
        Ok(Source::InMemory {
            name: format!("exercise {}", self.seed),
            json: json.into(),
        })
    }
}
