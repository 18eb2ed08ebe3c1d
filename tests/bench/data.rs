//! Generates benchmark datasets. The environment variable `SEED` sets the random seed.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use perceptron::types::{Label, Points, Rng, dot};
use rust_xlsxwriter::Workbook;
use tempfile::TempDir;

pub const SIZES: [(usize, usize); 4] = [(100, 2), (10_000, 2), (1_000_000, 2), (100_000, 100)];

pub fn list_size_names() -> [String; 4] {
    SIZES.map(|(row_count, feature_count)| format!("{row_count} × {feature_count}"))
}

fn create_rng() -> Rng {
    Rng::new(
        std::env::var("SEED").map_or(0, |seed| seed.parse().unwrap()),
        0,
    )
}

fn generate_point(rng: &mut Rng, feature_count: usize) -> Vec<f64> {
    (0..feature_count)
        .map(|_| (rng.next_uniform(-10.0, 10.0) * 1e4).round() / 1e4)
        .collect()
}

/// Uniform in the box, and split by a random plane, with noise near it.
pub fn generate_points(row_count: usize, feature_count: usize, noise: f64) -> Points {
    let mut rng = create_rng();
    let normal: Vec<f64> = (0..feature_count).map(|_| rng.next_normal()).collect();
    let deviation = (dot(&normal, &normal) * 100.0 / 3.0).sqrt();
    let mut points = Points::with_capacity(feature_count, row_count);
    for _ in 0..row_count {
        let x = generate_point(&mut rng, feature_count);
        let y = Label::from_is_positive(
            dot(&normal, &x) / deviation + 0.2 + noise * rng.next_normal() > 0.0,
        );
        points.push(x, y);
    }
    points
}

/// Uniform in the box. The highest of three random scores, with some noise, gives the class.
pub fn generate_three_classes(row_count: usize, feature_count: usize) -> Points {
    let mut rng = create_rng();
    let normals: [Vec<f64>; 3] =
        [(); 3].map(|()| (0..feature_count).map(|_| rng.next_normal()).collect());
    let mut points = Points::with_capacity(feature_count, row_count);
    for _ in 0..row_count {
        let x = generate_point(&mut rng, feature_count);
        let scores = normals
            .each_ref()
            .map(|normal| dot(normal, &x) + rng.next_normal());
        let class = (0..3).max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
        points.push(x, Label(class.unwrap() as u8));
    }
    points
}

/// Ten classes of 28 × 28 pixels, of which about a fifth have ink.
pub fn generate_pictures(row_count: usize) -> Points {
    const PIXEL_COUNT: usize = 784;
    let mut rng = create_rng();
    let probabilities: Vec<f64> = (0..10 * PIXEL_COUNT)
        .map(|_| rng.next_uniform(0.1, 0.3))
        .collect();
    let mut points = Points::with_capacity(PIXEL_COUNT, row_count);
    for _ in 0..row_count {
        let class = rng.next_index(10);
        let x = probabilities[class * PIXEL_COUNT..][..PIXEL_COUNT]
            .iter()
            .map(|&probability| {
                if rng.next_uniform(0.0, 1.0) < probability {
                    rng.next_index(256) as f64
                } else {
                    0.0
                }
            });
        points.push(x, Label(class as u8));
    }
    points
}

/// Writes the points in the format that the name's extension stands for.
pub fn write(directory: &TempDir, name: &str, points: &Points) -> PathBuf {
    let path = directory.path().join(name);
    match name.rsplit('.').next().unwrap() {
        "xlsx" => write_workbook(&path, points),
        format => std::fs::write(&path, format_data(format, points)).unwrap(),
    }
    path
}

fn format_data(format: &str, points: &Points) -> String {
    let has_two_classes = points.labels().iter().all(|y| y.index() < 2);
    let mut lines = Vec::new();
    for (x, y) in points.rows() {
        let y = if has_two_classes {
            y.sign()
        } else {
            y.0.into()
        };
        let cells: Vec<String> = x.iter().map(f64::to_string).collect();
        lines.push(match format {
            "json" | "jsonl" => format!("{{\"x\":[{}],\"y\":{y}}}", cells.join(",")),
            "txt" => format!("{} {y}", cells.join(" ")),
            "libsvm" => {
                let mut line = y.to_string();
                for (index, cell) in (1..).zip(cells) {
                    write!(line, " {index}:{cell}").unwrap();
                }
                line
            }
            _ => format!("{},{y}", cells.join(",")),
        });
    }
    match format {
        "json" => format!("{{\"points\":[{}]}}", lines.join(",")),
        "arff" => {
            let features: String = (1..=points.feature_count())
                .map(|number| format!("@attribute a{number} real\n"))
                .collect();
            format!(
                "@relation bench\n{features}@attribute class {{-1,1}}\n@data\n{}\n",
                lines.join("\n")
            )
        }
        _ => lines.join("\n") + "\n",
    }
}

fn write_workbook(path: &Path, points: &Points) {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    for (row, (x, y)) in (0..).zip(points.rows()) {
        sheet
            .write_row(row, 0, x.iter().copied().chain([y.sign()]))
            .unwrap();
    }
    workbook.save(path).unwrap();
}
