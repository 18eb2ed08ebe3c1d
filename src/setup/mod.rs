//! Combines a data source, its schema and the layers of options into a runnable setup.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::config::{Config, Group, InvalidOption, Layer, Origin, Setting};
use crate::data::generate::GeneratorConfig;
use crate::data::{
    AmbiguousSchema, Class, Inference, LabelReason, NewPoints, Note, Omission, ResolvedTable,
    Schema, SchemaOverrides, SchemaResolver, Source, Table, save,
};
use crate::learn::Problem;
use crate::types::{Dataset, SafeText};

/// An error in the command line, as opposed to the data.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct UsageError(pub anyhow::Error);

pub fn usage_error(reason: impl Into<String>) -> anyhow::Error {
    UsageError(anyhow!(reason.into())).into()
}

/// The data sources and options that the user specified.
#[derive(Clone)]
pub struct Request {
    pub source: Source,
    pub overrides: SchemaOverrides,
    pub test: Option<PathBuf>,
    pub test_labels: Option<PathBuf>,
    /// Whether the command supports only binary classification.
    pub needs_two_classes: bool,
    /// The command's own defaults, which the file's options override.
    pub defaults: Layer,
    /// Options that override the file's.
    pub flags: Layer,
}

/// A loaded dataset with its schema and resolved options.
#[derive(Clone)]
pub struct LoadedData {
    pub source: Source,
    pub data: Dataset,
    pub test: Option<Dataset>,
    pub schema: Schema,
    /// The configuration that generated the data.
    pub generator: Option<GeneratorConfig>,
    pub config: Config,
    /// Notes on what was inferred, skipped or ignored.
    pub notes: Vec<Note>,
    /// The file's options. `None` unless they and `data` represent the file's entire content.
    pub whole_file_options: Option<Layer>,
}

/// A parsed file whose schema is not yet resolved.
#[derive(Clone)]
pub struct PendingImport {
    pub request: Request,
    pub table: Arc<Table>,
}

impl PendingImport {
    pub fn build_resolver(&self) -> SchemaResolver<'_> {
        let config = self.request.config(&self.table).unwrap_or_default();
        self.request.build_resolver(&self.table, &config)
    }
}

/// The loaded data and the problem built from them, which is all the input of a run.
#[derive(Clone)]
pub struct Setup {
    pub loaded: LoadedData,
    pub problem: Arc<Problem>,
}

impl Request {
    pub fn from_source(source: Source) -> Self {
        Self {
            source,
            overrides: SchemaOverrides::default(),
            test: None,
            test_labels: None,
            needs_two_classes: false,
            defaults: Layer::default(),
            flags: Layer::default(),
        }
    }

    /// Reads and loads data in the native JSON format, whose schema is never ambiguous.
    pub fn open(source: Source, flags: Layer) -> Result<LoadedData> {
        let mut request = Self::from_source(source);
        request.flags = flags;
        match request.load(&request.read()?)? {
            Inference::Resolved(loaded) => Ok(loaded),
            Inference::Ambiguous(ambiguous) => bail!("{}: {ambiguous}", request.source),
        }
    }

    pub fn read(&self) -> Result<Table> {
        let SchemaOverrides {
            encoding, sheet, ..
        } = &self.overrides;
        let parse_table = |bytes: &[u8]| Table::parse_file(bytes, *encoding, sheet.as_deref());
        self.with_labels(self.source.parse(parse_table)?, &self.overrides.labels)
    }

    fn with_labels(&self, mut table: Table, labels: &Option<PathBuf>) -> Result<Table> {
        if let Some(labels) = labels {
            Source::find(labels)?
                .parse(|bytes| table.add_labels(bytes, self.overrides.encoding))?;
        }
        Ok(table)
    }

    /// Reads a second file, such as a test set.
    fn read_second_file(&self, source: &Source, training: &Table) -> Result<Table> {
        source.parse(|bytes| {
            let mut table = Table::parse_file(bytes, self.overrides.encoding, None)?;
            table.add_missing_sparse_features(training)?;
            Ok(table)
        })
    }

    /// Reads rows to classify from `source`, using the schema resolved for `training`. Appends any omissions to
    /// `loaded.notes`.
    pub fn load_new_points(
        &self,
        source: &Source,
        training: &Table,
        loaded: &mut LoadedData,
    ) -> Result<NewPoints> {
        let table = self.read_second_file(source, training)?;
        let points = NewPoints::from_table(&table, training, &loaded.schema, &self.overrides);
        let points = points.with_context(|| source.to_string())?;
        if !points.omissions.is_empty() {
            loaded.notes.push(Note::OtherFileOmissions(
                source.title(),
                points.omissions.clone(),
            ));
        }
        Ok(points)
    }

    /// Resolves the schema of `table` and loads it. If the schema is ambiguous, returns only the candidates that are
    /// runnable with this request's options.
    pub fn load(&self, table: &Table) -> Result<Inference<LoadedData>> {
        let mut inference = self.load_with(table, &self.overrides)?;
        if let Inference::Ambiguous(ambiguous) = &mut inference {
            self.retain_runnable_candidates(table, ambiguous);
        }
        Ok(inference)
    }

    fn retain_runnable_candidates(&self, table: &Table, ambiguous: &mut AmbiguousSchema) {
        ambiguous
            .candidates
            .retain(|candidate| match self.load_with(table, candidate) {
                Ok(Inference::Resolved(loaded)) => loaded.build_problem().is_ok(),
                Ok(Inference::Ambiguous(_)) | Err(_) => false,
            });
    }

    pub fn config(&self, table: &Table) -> Result<Config> {
        let file =
            Layer::from_json(&table.metadata.options).with_context(|| self.source.to_string())?;
        let mut config = Config::default();
        config.apply(&self.defaults, Origin::Command);
        config.apply(&file, Origin::File);
        config.apply(&self.flags, Origin::Flag);
        Ok(config)
    }

    fn build_resolver<'a>(&self, table: &'a Table, config: &Config) -> SchemaResolver<'a> {
        let options = config.learning();
        SchemaResolver {
            table,
            default_name: self.source.title(),
            is_bias_fixed: !options.learns_bias(),
            needs_two_classes: self.needs_two_classes || options.needs_two_classes(),
        }
    }

    fn load_with(
        &self,
        table: &Table,
        overrides: &SchemaOverrides,
    ) -> Result<Inference<LoadedData>> {
        let mut config = self.config(table)?;
        if overrides.fixes_bias {
            config.set(Setting::NoBias(true), Origin::Flag);
        }
        let inference = self.build_resolver(table, &config).resolve(overrides);
        let ResolvedTable {
            schema,
            data,
            mut notes,
        } = match inference.with_context(|| self.source.to_string())? {
            Inference::Resolved(resolved) => resolved,
            Inference::Ambiguous(ambiguous) => return Ok(Inference::Ambiguous(ambiguous)),
        };
        let is_whole_file = table.is_native_format()
            && !notes.iter().any(Note::is_omission)
            && overrides.features.is_empty()
            && schema.label.reason == LabelReason::Format
            && !schema.classes.iter().flatten().any(Class::is_rest)
            && table.metadata.legend.is_empty() == data.legend.is_none()
            && table.metadata.generator.is_none()
            && table.metadata.target.is_none()
            && !table.metadata.has_exercise;
        let mut test = None;
        if let Some(path) = &self.test {
            let source = Source::find(path)?;
            let test_table =
                self.with_labels(self.read_second_file(&source, table)?, &self.test_labels)?;
            let resolved = self
                .build_resolver(&test_table, &config)
                .resolve_like(table, &schema, overrides);
            let resolved = resolved.with_context(|| source.to_string())?;
            notes.extend(describe_skipped_test_rows(&source, resolved.notes));
            test = Some(resolved.data);
        }
        Ok(Inference::Resolved(LoadedData {
            source: self.source.clone(),
            data,
            test,
            schema,
            generator: table.metadata.generator.clone(),
            config,
            notes,
            whole_file_options: is_whole_file.then_some(Layer::from_json(&table.metadata.options)?),
        }))
    }

    /// Fails with a usage error if `output` is one of the input files.
    pub fn check_output_is_not_input(&self, output: &Path) -> Result<()> {
        let mut is_input = self.source.is_same_file_as(output);
        let other_inputs = [&self.test, &self.test_labels, &self.overrides.labels];
        for path in other_inputs.into_iter().flatten() {
            is_input |= Source::find(path)?.is_same_file_as(output);
        }
        let output = SafeText::from(output);
        let reason = format!("{output} holds the data; write to another file");
        ensure!(!is_input, usage_error(reason));
        Ok(())
    }

    /// Fails if the data and `other` are both standard input. `name` is the command-line name of `other`.
    pub fn check_stdin_is_read_once(&self, other: &Source, name: &str) -> Result<()> {
        let is_read_twice = self.source == Source::Stdin && *other == Source::Stdin;
        let reason =
            format!("only one of DATA and {name} can be standard input; put the other in a file");
        ensure!(!is_read_twice, usage_error(reason));
        Ok(())
    }
}

/// Returns the omissions of a test file, except ignored columns, which are the same as in the training file.
fn describe_skipped_test_rows(source: &Source, notes: Vec<Note>) -> Option<Note> {
    let mut omissions = notes.into_iter().find_map(|note| match note {
        Note::Omissions(omissions) => Some(omissions),
        _ => None,
    })?;
    omissions.retain(|omission| !matches!(omission, Omission::Columns(_)));
    (!omissions.is_empty()).then(|| Note::OtherFileOmissions(source.title(), omissions))
}

impl LoadedData {
    pub fn build_problem(&self) -> Result<Arc<Problem>, InvalidOption> {
        let options = self.config.learning().clone();
        Problem::new(self.data.clone(), self.test.as_ref(), options).map(Arc::new)
    }

    /// Sets an option from the terminal interface. A training option takes effect when the next problem is built.
    pub fn set(&mut self, setting: Setting) {
        self.config.set(setting, Origin::Screen);
    }

    /// Returns the default path for saving edits. It is the source file only if overwriting that loses nothing.
    pub fn save_path(&self) -> PathBuf {
        let is_kept = |setting: &Setting| {
            setting.id().group() == Group::Screen || self.config.get(setting.id()) == *setting
        };
        let options = self.whole_file_options.as_ref();
        let keeps_options = options.is_some_and(|options| options.0.iter().all(is_kept));
        let is_lossless = keeps_options && save::preserves_class_names(&self.data);
        self.source.save_path(is_lossless)
    }

    /// Writes JSON that reproduces the run when loaded. Options that are invalid for the current points are omitted.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut config = self.config.clone();
        while let Err(invalid) = Problem::new(self.data.clone(), None, config.learning().clone())
            && config.get(invalid.option) != invalid.option.default_setting()
        {
            config.set(invalid.option.default_setting(), Origin::Screen);
        }
        save::write_json(out, &self.data, &config.to_json(), None)
    }

    /// Attributes `invalid` to the origin of the option: a data error if the file set it, and otherwise a usage error.
    pub fn attribute_option_error(&self, invalid: InvalidOption) -> anyhow::Error {
        match self.config.origin(invalid.option) {
            Origin::File => anyhow!(invalid).context(format!("{}, in \"options\"", self.source)),
            _ => UsageError(invalid.into()).into(),
        }
    }
}

impl Setup {
    pub fn new(loaded: LoadedData) -> Result<Self> {
        let problem = loaded
            .build_problem()
            .map_err(|invalid| loaded.attribute_option_error(invalid))?;
        Ok(Self { loaded, problem })
    }
}
