//! The header keeps the numbers and struct layouts of release 0.1.0.

/// Its lines, trimmed, without comments.
fn code(header: &str) -> Vec<&str> {
    let lines = header.lines().map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with(['/', '*'])).collect()
}

/// The fields of the struct that ends with the line `end`.
fn fields<'a>(lines: &'a [&'a str], end: &str) -> &'a [&'a str] {
    let end = lines.iter().position(|line| *line == end).expect(end);
    let start = lines[..end].iter().rposition(|line| line.ends_with('{')).expect("its start");
    &lines[start + 1..end]
}

#[test]
fn enums_keep_their_values_and_structs_only_grow_at_the_end() {
    let released = code(include_str!("consumer/release/ashfx.h"));
    let today = code(include_str!("../include/ashfx.h"));
    let values: Vec<_> = released.iter().filter(|line| line.starts_with("ASHFX_")).collect();
    let ends: Vec<_> = released.iter().filter(|line| line.starts_with("} Ashfx")).collect();
    assert_eq!((values.len(), ends.len()), (68, 30));

    for value in values {
        assert!(today.contains(value), "{value}");
    }
    for end in ends {
        let [old, new] = [&released, &today].map(|lines| fields(lines, end));
        let can_grow = old[0] == "uint32_t struct_size;";
        assert!(if can_grow { new.starts_with(old) } else { new == old }, "{end} {new:#?}");
    }
}
