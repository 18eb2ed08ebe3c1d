//! Extracts the lists and the metadata from a JSON document.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value, from_str};

use super::lists::{self, List};
use super::records::{Records, SizeCounter};
use super::stream::{Seed, Sink};
use crate::data::column::{Column, ColumnRole, normalize_name};
use crate::data::headers::is_label_name;
use crate::data::limits::{MAX_COLUMNS, check_size};
use crate::data::table::{DatasetMetadata, Table};
use crate::types::{SafeText, Weights};

/// Metadata values are parsed in memory instead of streamed, so their size is bounded.
const MAX_METADATA_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Document {
    lists: Vec<List>,
    /// The keys whose values are not lists.
    unused_keys: Vec<SafeText>,
    /// The key that names the columns, and the names.
    names: Option<(SafeText, Vec<String>)>,
    metadata: DatasetMetadata,
    budget: SizeCounter,
    /// Whether numeric top-level keys index rows. Otherwise they index columns.
    has_row_keys: bool,
}

impl Document {
    /// pandas writes `{"0": {"a": …` for numbered rows, and `{"0": {"0": …` for numbered columns.
    pub fn new(json: &str) -> Self {
        let second_key = json.split('"').nth(3).unwrap_or_default();
        Self {
            has_row_keys: second_key.parse::<u64>().is_err(),

            ..Self::default()
        }
    }

    pub fn at(&mut self, keys: Vec<SafeText>) -> Seed<Entry<'_>> {
        Seed(Entry {
            document: self,
            keys,
        })
    }

    /// Parses `json`, the value of the top-level `key`, as metadata. Returns `false` if it is not metadata.
    fn read_metadata(&mut self, key: &SafeText, json: &str) -> serde_json::Result<bool> {
        let metadata = &mut self.metadata;
        let json = if json.len() <= MAX_METADATA_BYTES {
            json
        } else {
            ""
        };
        let convert_to_safe_texts =
            |names: Vec<String>| names.into_iter().map(SafeText::from).collect();
        // A list with duplicates is a data column, possibly of labels, and not a legend.
        let are_distinct =
            |names: &[String]| HashSet::<&String>::from_iter(names).len() == names.len();
        let normalized_key = normalize_name(key.raw());
        match (
            normalized_key.as_str(),
            from_str::<String>(json),
            from_str::<Vec<String>>(json),
        ) {
            ("name", Ok(text), _) => metadata.name = Some(text.into()),
            ("description", Ok(text), _) => metadata.description = Some(text.into()),
            ("legend", _, Ok(names)) if are_distinct(&names) => {
                metadata.legend = convert_to_safe_texts(names)
            }
            (normalized_key, _, Ok(names)) if NAME_KEYS.contains(&normalized_key) => {
                self.names = Some((key.clone(), names))
            }
            ("generator", ..) => {
                metadata.generator = from_str(json).ok();
                return Ok(metadata.generator.is_some());
            }
            ("target", ..) if json.starts_with('{') => {
                let target = from_str(json).ok();
                metadata.target =
                    target.map(|Target { weights, bias }| Weights::from_unit(weights, bias));
                return Ok(metadata.target.is_some());
            }
            ("exercise", ..) => {
                let has_question =
                    |value: Value| value["topic"].is_string() && value["question"].is_string();
                metadata.has_exercise = from_str(json).is_ok_and(has_question);
                return Ok(metadata.has_exercise);
            }
            ("all_classes", ..) => {
                let text = |name: &Value| name.as_str().map_or(name.to_string(), String::from);
                metadata.all_classes =
                    convert_to_safe_texts(from_str::<Vec<Value>>(json)?.iter().map(text).collect());
            }
            ("options", ..) => {
                let message = r#""options" must be an object, such as {"rate": 0.5}"#;
                let options: Option<_> = from_str(json).map_err(|_| Error::custom(message))?;
                metadata.options = options.unwrap_or_default();
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn into_table(self) -> Result<Table> {
        let max_row_count = self.lists.iter().map(|list| list.table.row_count).max();
        let mut longest_lists = self
            .lists
            .iter()
            .filter(|item| Some(item.table.row_count) == max_row_count);
        let is_points = longest_lists
            .all(|item| item.parents.is_empty() && normalize_name(item.key.raw()) == "points");
        let mut table = lists::join_lists(self.lists, self.unused_keys)?;
        if let Some((key, names)) = self.names.filter(|_| table.row_count > 0) {
            assign_headers(&mut table.columns, &key, &names)?;
        }
        if is_points {
            declare_roles(&mut table.columns);
        }
        table.metadata = self.metadata;
        Ok(table)
    }
}

/// Assigns the roles of the native format: the list `x` holds the features and `y` the label, regardless of content.
fn declare_roles(columns: &mut [Column]) {
    let is_feature = |column: &Column| column.key == "x" && column.list.is_some();
    let is_label = |column: &Column| column.key == "y" && column.list.is_none();
    let is_other_label = |item: &Column| !is_label(item) && is_label_name(&item.key);
    let label_count = columns.iter().filter(|column| is_label(column)).count();
    if label_count != 1 || !columns.iter().any(is_feature) || columns.iter().any(is_other_label) {
        return;
    }
    for column in columns {
        if is_feature(column) {
            column.role = ColumnRole::Feature;
        } else if is_label(column) {
            column.role = ColumnRole::Label;
        }
    }
}

/// Assigns `names` as the headers of the first list's columns, which are otherwise unnamed.
fn assign_headers(columns: &mut [Column], key: &SafeText, names: &[String]) -> Result<()> {
    let list = columns.iter().find_map(|column| column.list);
    let mut items: Vec<&mut Column> = columns.iter_mut().collect();
    items.retain(|column| list.is_some() && column.list == list);
    let name_count = names.len();
    let width = items.len();
    ensure!(
        [0, name_count, name_count + 1].contains(&width),
        "\"{key}\" has {name_count} names, but the longest row has {width} values; make them agree"
    );
    for (column, name) in items.into_iter().zip(names) {
        column.header = Some(name.as_str().into());
        // A feature stays a feature even if it is called "class"; pandas' "columns" include the label.
        if normalize_name(key.raw()) == "columns" {
            column.key = normalize_name(name);
        }
    }
    Ok(())
}

/// A JSON value outside any list.
pub struct Entry<'a> {
    document: &'a mut Document,
    keys: Vec<SafeText>,
}

impl Entry<'_> {
    fn mark_unused<E: Error>(mut self) -> Result<(), E> {
        self.document.unused_keys.extend(self.keys.pop());
        if self.document.unused_keys.len() > MAX_COLUMNS {
            return Err(E::custom(format_args!(
                "more than the limit of {MAX_COLUMNS} keys outside any list; save the rows as a list of records"
            )));
        }
        Ok(())
    }

    /// Adds a list whose records `read` parses. `read` returns their row numbers if they are the keys of an object.
    fn add_list<E: Error>(
        mut self,
        read: impl FnOnce(&mut Records) -> Result<Vec<u64>, E>,
    ) -> Result<(), E> {
        check_size(self.document.lists.len() + 1, 0).map_err(E::custom)?;
        let key = self.keys.pop().unwrap_or_default();
        let mut records = Records::under(&key, &mut self.document.budget);
        let index = read(&mut records)?;
        self.document.lists.push(List {
            key,
            parents: self.keys,
            table: records.into_table(),
            index,
        });
        Ok(())
    }
}

/// Reads an `object` whose keys are row numbers as a list, and returns the keys. `first` is already consumed.
fn read_numbered<'de, A: MapAccess<'de>>(
    records: &mut Records,
    first: u64,
    mut object: A,
) -> Result<Vec<u64>, A::Error> {
    let mut index = vec![first];
    loop {
        object.next_value_seed(records.seed_at(0))?;
        records.end_record()?;
        let Some(number) = object.next_key::<String>()? else {
            return Ok(index);
        };
        let message = "an object mixes row numbers with other keys; use a list";
        index.push(number.parse().map_err(|_| Error::custom(message))?);
    }
}

const NAME_KEYS: [&str; 3] = ["features", "feature_names", "columns"];
const METADATA_KEYS: [&str; 8] = [
    "name",
    "exercise",
    "legend",
    "description",
    "options",
    "all_classes",
    "generator",
    "target",
];

/// The true boundary of generated data. In other formats, the key `target` often holds the labels.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Target {
    weights: Vec<f64>,
    bias: f64,
}

impl Sink for Entry<'_> {
    fn on_number<E: Error>(self, _: f64) -> Result<(), E> {
        self.mark_unused()
    }

    fn on_text<E: Error>(self, _: &str) -> Result<(), E> {
        self.mark_unused()
    }

    fn on_list<'de, A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        self.add_list(|records| {
            while list.next_element_seed(records.seed_at(0))?.is_some() {
                records.end_record()?;
            }
            Ok(Vec::new())
        })
    }

    fn on_object<'de, A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let mut next_key = object.next_key::<String>()?;
        if let Some(Ok(first)) = next_key.as_deref().map(str::parse)
            && (!self.keys.is_empty() || self.document.has_row_keys)
        {
            return self.add_list(|records| read_numbered(records, first, object));
        }
        let Self { document, keys } = self;
        while let Some(key) = next_key {
            let may_be_metadata = NAME_KEYS
                .iter()
                .chain(&METADATA_KEYS)
                .any(|item| *item == normalize_name(&key));
            let key = SafeText::from(key);
            if keys.is_empty() && may_be_metadata {
                let json = object.next_value::<&RawValue>()?.get();
                if !document.read_metadata(&key, json).map_err(Error::custom)? {
                    let result = document
                        .at(vec![key])
                        .deserialize(&mut Deserializer::from_str(json));
                    result.map_err(Error::custom)?;
                }
            } else {
                object.next_value_seed(document.at([&keys[..], &[key]].concat()))?;
            }
            next_key = object.next_key()?;
        }
        Ok(())
    }
}
