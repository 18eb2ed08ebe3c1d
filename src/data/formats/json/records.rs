//! Flattens JSON records into columns, one for each path to a scalar value.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use serde::Deserialize;
use serde::de::{Error, MapAccess, SeqAccess};

use super::stream::{Seed, Sink};
use crate::data::column::{Column, normalize_name};
use crate::data::limits::check_size;
use crate::data::table::{DefectKind, RowDefect, Table};
use crate::types::SafeText;

/// The path and cell counts across all lists of a file, checked against the size limits.
#[derive(Default)]
pub struct SizeCounter {
    paths: usize,
    cells: usize,
}

impl SizeCounter {
    fn spend<E: Error>(&mut self, path_count: usize, cell_count: usize) -> Result<(), E> {
        self.paths += path_count;
        self.cells += cell_count;
        // Each enclosing list also counts as a path, so allow 4 paths per column.
        check_size(self.paths / 4, 0).map_err(E::custom)?;
        check_size(1, self.cells).map_err(E::custom)
    }
}

/// A location within a record, reached by a sequence of keys and list indexes.
#[derive(Default)]
struct Path {
    /// The column header: `x(1)`, `size.width`, or empty inside an unnamed list.
    name: SafeText,
    /// The last object key in the path.
    key: SafeText,
    list: Option<usize>,
    column: Option<usize>,
    /// The paths of a list's items.
    items: Vec<usize>,
    /// The length of the list at this path, run-length encoded over consecutive rows.
    lengths: Vec<(Range<usize>, usize)>,
    /// The paths of an object's values, in order of first appearance and by normalized key.
    fields: Vec<usize>,
    field_by_key: HashMap<String, usize>,
}

pub struct Records<'a> {
    table: Table,
    /// Index 0 is the root of the record.
    paths: Vec<Path>,
    budget: &'a mut SizeCounter,
}

impl<'a> Records<'a> {
    /// Creates an empty collector for the records of the list at `key`.
    pub fn under(key: &SafeText, budget: &'a mut SizeCounter) -> Self {
        let record = Path {
            name: key.clone(),
            key: key.clone(),
            ..Path::default()
        };
        Self {
            table: Table::default(),
            paths: vec![record],
            budget,
        }
    }

    /// Returns the seed that deserializes the value at `path`. Path 0 is a whole record, after which the caller must
    /// call [`Self::end_record`].
    pub fn seed_at(&mut self, path: usize) -> Seed<Value<'_, 'a>> {
        Seed(Value {
            records: self,
            path,
        })
    }

    pub fn end_record<E: Error>(&mut self) -> Result<(), E> {
        self.table.row_count += 1;
        self.budget.spend(0, self.table.columns.len().max(1))
    }

    pub fn into_table(mut self) -> Table {
        for path in 0..self.paths.len() {
            self.record_length_defects(path);
        }
        self.table.defects.sort_by_key(|defect| defect.row);
        for column in &mut self.table.columns {
            column.pad(self.table.row_count);
        }
        self.table
    }

    /// Records a defect for each row in which the list at `path` differs from its most common length. Clears the
    /// columns that only such rows fill.
    fn record_length_defects(&mut self, path: usize) {
        let Path { items, lengths, .. } = &self.paths[path];
        let mut row_counts = BTreeMap::<usize, usize>::new();
        for (rows, length) in lengths {
            *row_counts.entry(*length).or_default() += rows.len();
        }
        let most_common = row_counts.iter().max_by_key(|&(_, count)| count);
        let Some((&expected, _)) = most_common.filter(|_| row_counts.len() > 1) else {
            return;
        };
        let find_column = |&item: &usize| self.paths[item].column;
        for column in items[expected..].iter().filter_map(find_column) {
            self.table.columns[column] = Column::default();
        }
        let columns = items[..expected].iter().filter_map(find_column);
        let columns = match (columns.clone().min(), columns.max()) {
            (Some(first), Some(last)) => first..last + 1,
            _ => RowDefect::ALL_COLUMNS,
        };
        // A list that lacks most of its items is a record with missing values, not a typing error.
        for (rows, found) in lengths
            .iter()
            .filter(|&&(_, length)| length != expected && 2 * length >= expected)
        {
            let kind = DefectKind::Length {
                expected,
                found: *found,
            };
            self.table.defects.extend(rows.clone().map(|row| RowDefect {
                row,
                columns: columns.clone(),
                kind,
            }));
        }
    }

    #[inline]
    fn record_length(&mut self, path: usize, length: usize) {
        let row = self.table.row_count;
        let lengths = &mut self.paths[path].lengths;
        match lengths.last_mut() {
            Some((rows, previous)) if *previous == length && rows.end == row => rows.end += 1,
            _ => lengths.push((row..row + 1, length)),
        }
    }

    /// Returns the column for `path`, padded up to the current record. Fails on a duplicate key.
    #[inline]
    fn column<E: Error>(&mut self, path: usize) -> Result<&mut Column, E> {
        let index = match self.paths[path].column {
            Some(index) => index,
            None => self.add_column(path)?,
        };
        let column = &mut self.table.columns[index];
        if column.len() > self.table.row_count {
            let key = &self.paths[path].key;
            let message = format!("the key '{key}' occurs twice in one record; remove one");
            return Err(E::custom(message));
        }
        column.pad(self.table.row_count);
        Ok(column)
    }

    #[cold]
    fn add_column<E: Error>(&mut self, path: usize) -> Result<usize, E> {
        let index = self.table.columns.len();
        check_size(index + 1, 0).map_err(E::custom)?;
        self.budget.spend(0, self.table.row_count)?;
        let path = &mut self.paths[path];
        let mut column = Column::with_header(Some(path.name.raw()).filter(|name| !name.is_empty()));
        column.key = normalize_name(path.key.raw());
        column.list = path.list;
        self.table.columns.push(column);
        Ok(*path.column.insert(index))
    }

    fn add_path<E: Error>(&mut self, name: String, key: SafeText) -> Result<usize, E> {
        self.budget.spend(1, 0)?;
        self.paths.push(Path {
            name: name.into(),
            key,
            ..Path::default()
        });
        Ok(self.paths.len() - 1)
    }

    #[cold]
    fn add_item<E: Error>(&mut self, list: usize) -> Result<usize, E> {
        let name = match self.paths[list].name.raw() {
            "" => String::new(),
            name => format!("{name}({})", self.paths[list].items.len() + 1),
        };
        let item = self.add_path(name, self.paths[list].key.clone())?;
        self.paths[item].list = Some(list);
        self.paths[list].items.push(item);
        Ok(item)
    }

    #[cold]
    fn find_field<E: Error>(&mut self, object: usize, key: SafeText) -> Result<usize, E> {
        let field_by_key = &self.paths[object].field_by_key;
        let normalized_key = normalize_name(key.raw());
        let exact_match = field_by_key
            .get(key.raw())
            .filter(|&&field| self.paths[field].key == key);
        // In the first record, `X` and `x` are distinct columns. Later, a new spelling maps to the existing column.
        let normalized_match = field_by_key
            .get(&normalized_key)
            .filter(|_| self.table.row_count > 0);
        if let Some(&field) = exact_match.or(normalized_match) {
            return Ok(field);
        }
        let name = match self.paths[object].name.raw() {
            outer if object == 0 || outer.is_empty() => key.raw().into(),
            outer => format!("{outer}.{}", key.raw()),
        };
        let field = self.add_path(name, key.clone())?;
        let object = &mut self.paths[object];
        object.fields.push(field);
        object.field_by_key.entry(normalized_key).or_insert(field);
        object.field_by_key.insert(key.raw().into(), field);
        Ok(field)
    }
}

/// The value at one path of the record being read.
pub struct Value<'a, 'b> {
    records: &'a mut Records<'b>,
    path: usize,
}

/// An object's key. It is copied only if it has escapes.
#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl Sink for Value<'_, '_> {
    #[inline]
    fn on_number<E: Error>(self, number: f64) -> Result<(), E> {
        self.records.column(self.path)?.push_number(number);
        Ok(())
    }

    fn on_text<E: Error>(self, text: &str) -> Result<(), E> {
        self.records.column(self.path)?.push_text(text.trim());
        Ok(())
    }

    fn on_list<'de, A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Self { records, path } = self;
        for index in 0.. {
            let item = match records.paths[path].items.get(index) {
                Some(&item) => item,
                None => records.add_item(path)?,
            };
            if list.next_element_seed(records.seed_at(item))?.is_none() {
                records.record_length(path, index);
                break;
            }
        }
        Ok(())
    }

    fn on_object<'de, A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let Self { records, path } = self;
        let mut index = 0;
        while let Some(Key(key)) = object.next_key()? {
            // Records nearly always repeat the first one's keys in order.
            let field = match records.paths[path].fields.get(index) {
                Some(&field) if records.paths[field].key.raw() == key => field,
                _ => records.find_field(path, key.as_ref().into())?,
            };
            object.next_value_seed(records.seed_at(field))?;
            index += 1;
        }
        Ok(())
    }
}
