//! The animated SVG figure, and the mark on a stopped run.

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::shell::TestDirectory;

fn generate_svg(directory: &TestDirectory, arguments: &str) -> String {
    directory.run_expecting_success(&format!(
        "perceptron train {arguments} --log none --svg a.svg > /dev/null && cat a.svg"
    ))
}

/// Parses `svg`, and returns its texts, each with whether a viewer that does not animate shows it.
fn list_texts(svg: &str) -> Vec<(String, bool)> {
    let mut reader = Reader::from_str(svg);
    let (mut hidden_flags, mut texts) = (Vec::new(), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(element) => {
                hidden_flags.push(element.to_string().contains(r#"display="none""#))
            }
            Event::End(_) => drop(hidden_flags.pop()),
            Event::Text(text) if !text.trim().is_empty() => {
                texts.push((text.trim().to_owned(), !hidden_flags.contains(&true)))
            }
            Event::Eof => return texts,
            _ => {}
        }
    }
}

#[test]
fn an_animation_shows_each_update_of_the_textbook_and_its_still_state_is_the_result() {
    let directory = TestDirectory::new();
    let texts = list_texts(&generate_svg(&directory, "textbook --animate"));
    // From the table in Li Hang's book.
    for (status, weights) in [
        (
            "Epoch 1, update 1 of 7: row 1 is a mistake.",
            "w = (3, 3), b = 1",
        ),
        (
            "Epoch 3, update 4 of 7: row 3 is a mistake.",
            "w = (0, 0), b = -2",
        ),
        (
            "Epoch 5, update 7 of 7: row 3 is a mistake.",
            "w = (1, 1), b = -3",
        ),
    ] {
        assert!(
            texts
                .array_windows()
                .any(|[a, b]| a.0 == status && b.0 == weights),
            "{status}"
        );
    }
    let visible_texts = Vec::from_iter(texts.into_iter().filter(|(_, is_visible)| *is_visible));
    assert_eq!(
        visible_texts,
        list_texts(&generate_svg(&directory, "textbook"))
    );
}

#[test]
fn an_animation_of_each_model_has_no_script_and_is_under_a_megabyte() {
    let directory = TestDirectory::new();
    directory
        .run_expecting_success("perceptron generate xor --points 30000 --noise 0.3 > large.json");
    for arguments in [
        "iris",
        "three",
        "moons",
        "rings",
        "textbook --order batch",
        "large.json --epochs 1",
    ] {
        let svg = generate_svg(&directory, &format!("{arguments} --animate"));
        assert!(
            svg.len() < 1_000_000 && !svg.contains("<script"),
            "{arguments}: {}",
            svg.len()
        );
        assert!(
            list_texts(&svg)
                .iter()
                .any(|(text, _)| text.starts_with("Epoch 1, update 1 of")),
            "{arguments}"
        );
    }
}

#[test]
fn only_a_stopped_run_marks_its_last_update() {
    let directory = TestDirectory::new();
    let ring_counts = ["textbook --max-updates 2", "textbook"].map(|arguments| {
        generate_svg(&directory, arguments)
            .matches("<circle")
            .count()
    });
    assert_eq!(ring_counts, [1, 0]);
}

#[test]
fn another_image_extension_or_a_missing_file_is_a_usage_error() {
    let directory = TestDirectory::new();
    directory.assert_fails_with("perceptron train textbook --svg a.PNG", 2, &["not png"]);
    directory.assert_fails_with("perceptron train textbook --animate", 2, &["--svg"]);
}
