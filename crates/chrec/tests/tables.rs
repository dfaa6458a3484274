//! Long arrays are read a run of elements at a time, which must make no difference.

use chrec::Session;

const LENGTH: usize = 5000;

/// `@table`, whose element at each position is `{ i32 position, ptr @byte }` as `element` spells it.
fn table(element: impl Fn(usize) -> String) -> String {
    let elements = Vec::from_iter((0..LENGTH).map(element)).join(", ");
    format!(
        "@byte = global i8 0\n@table = constant [{LENGTH} x {{ i32, ptr }}] [{elements}], align 8\n"
    )
}

fn standard(position: usize) -> String {
    format!("{{ i32, ptr }} {{ i32 {position}, ptr @byte }}")
}

#[test]
fn any_spacing_is_written_in_the_standard_way() {
    let odd = table(|position| format!("\r\n\t{{i32,i8*}}{{i32 {position},i8* @byte}} ; a, ] b\n"));
    let written = Session::new(&odd).optimize(&"none".parse().unwrap()).unwrap();
    assert!(written.trim() == table(standard).trim());
}

#[test]
fn every_element_is_in_its_place() {
    let elements = |row: usize| {
        Vec::from_iter((0..LENGTH).map(|column| format!("i16 {}", row * LENGTH + column)))
            .join(", ")
    };
    let (ty, rows) = (format!("[{LENGTH} x i16]"), [elements(0), elements(1)]);
    let session = Session::new(&format!(
        "@table = constant [2 x {ty}] [{ty} [{}], {ty} [{}]]
         define i16 @f() {{
           %x = load i16, ptr getelementptr (i16, ptr @table, i64 9876)
           ret i16 %x
         }}",
        rows[0], rows[1]
    ));
    let optimized = session.optimize_function("f", &chrec::Pipeline::default()).unwrap();
    assert!(optimized.contains("ret i16 9876"), "{optimized}");
}

#[test]
fn a_long_array_has_the_errors_of_a_short_one() {
    for last in ["ptr @llvm.absent", "ptr @absent", "ptr", "ptr null,", "ptr null junk"] {
        let [short, long] = [1, LENGTH].map(|count| {
            let others = "ptr null, ".repeat(count);
            let text = format!("@table = constant [{} x ptr] [{others}{last} ]", count + 1);
            let errors = Session::new(&text).check().unwrap_err();
            Vec::from_iter(errors.iter().map(|error| {
                (error.message.clone(), text[error.location.clone().unwrap().range].to_owned())
            }))
        });
        assert_eq!(short, long);
    }
}

#[test]
fn an_error_in_any_element_is_located() {
    let faults = [
        ("{ i32, ptr } { i32 1, ptr @absent }", "@absent", "is not defined"),
        ("{ i32, ptr } { i32 1.5, ptr @byte }", "1.5", "not of type i32"),
        ("{ i32, ptr } { i32 1 ptr @byte }", "ptr", "expected `}`"),
        ("{ i32, ptr } zeroinitializer junk", "junk", "expected `]`"),
    ];
    for ((element, culprit, message), at) in faults.into_iter().zip([0, 1234, 4000, LENGTH - 1]) {
        let text =
            table(|position| if position == at { element.to_owned() } else { standard(position) });
        let errors = Session::new(&text).check().unwrap_err();
        let error = errors.iter().next().unwrap();
        assert_eq!(&text[error.location.clone().unwrap().range], culprit);
        assert!(error.message.contains(message), "{}", error.message);
    }
    let whole = table(standard);
    let short = whole.replacen(&(standard(7) + ", "), "", 1);
    for text in [whole.replace("], align 8", ""), whole.replace("], align", ", ], align"), short] {
        assert!(Session::new(&text).check().is_err());
    }
}
