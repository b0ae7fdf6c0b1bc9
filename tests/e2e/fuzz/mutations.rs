//! The ways in which an input goes wrong.

use fastrand::Rng;

/// Of two, three and four bytes; those whose other case has another length; and unseen ones.
const LETTERS: [&str; 12] =
    ["é", "語", "🚢", "İ", "Ⱥ", "\u{212a}", "ß", "½", "\u{301}", "\u{a0}", "\u{feff}", "\0"];
#[rustfmt::skip]
const NUMBERS: [&str; 14] = [
    "0", "-1", "255", "9999", "32768", "65535", "2147483647", "-2147483648", "4294967295",
    "9223372036854775807", "18446744073709551615", "99999999999999999999999", "1e308", "NaN",
];
#[rustfmt::skip]
const BRACKETS: [(&str, &str); 11] = [
    ("(", ")"), ("[", "]"), ("{\"a\":", "}"), ("<div>", "</div>"), ("<ul><li>", ""), ("> ", ""),
    ("- ", ""), ("*", "*"), ("NOT ", ""), ("\"", "\""), ("../", ""),
];
const SIGNS: &str = "\n\r\t \"'`\\/<>&#@!$%:;,.=-+*|{}[]()";

/// Endless. Every other one is from the sweep, until that has been through every boundary.
pub fn of<'a>(corpus: &'a [&str], seed: u64) -> impl Iterator<Item = String> + 'a {
    let mut random = Rng::with_seed(seed);
    let places =
        corpus.iter().flat_map(|text| text.char_indices().map(|(at, _)| text.split_at(at)));
    let mut sweep = Vec::from_iter(places.flat_map(|place| [0, 1, 2].map(|way| (place, way))));
    random.shuffle(&mut sweep);
    (0_usize..).map(move |round| match sweep.pop_if(|_| round % 2 == 0) {
        Some(((before, _), 0)) => before.into(),
        Some(((before, after), 1)) => [before, "🚢", after].concat(),
        Some(((before, after), _)) => [before, "İ", after].concat(),
        None => {
            let valid = pick(corpus, &mut random).to_owned();
            (0..random.usize(1..=3)).fold(valid, |text, _| mutated(&text, corpus, &mut random))
        }
    })
}

fn pick<T: Copy>(all: &[T], random: &mut Rng) -> T {
    all[random.usize(..all.len())]
}

/// What is before a short stretch, the stretch, and what is after it.
fn cut<'a>(text: &'a str, random: &mut Rng) -> [&'a str; 3] {
    let (before, rest) = text.split_at(text.floor_char_boundary(random.usize(..=text.len())));
    let (stretch, after) = rest.split_at(rest.floor_char_boundary(random.usize(..12)));
    [before, stretch, after]
}

fn mutated(text: &str, corpus: &[&str], random: &mut Rng) -> String {
    let [before, stretch, after] = cut(text, random);
    // Deep enough for a stack, seldom enough to stay quick.
    let times = if random.u8(..20) == 0 { 3000 } else { pick(&[2, 3, 40, 150], random) };
    let new = match random.u8(..10) {
        0 => String::new(),
        1 => [pick(&LETTERS, random), stretch].concat(),
        2 => pick(&LETTERS, random).into(),
        3 => format!("{}{stretch}", char::from(pick(SIGNS.as_bytes(), random))),
        4 => stretch.repeat(times),
        5 => {
            let (open, close) = pick(&BRACKETS, random);
            [&open.repeat(times), stretch, &close.repeat(times)].concat()
        }
        6 => [cut(pick(corpus, random), random)[1], stretch].concat(),
        7 => return [before, cut(pick(corpus, random), random)[2]].concat(),
        _ => {
            let is_digit = |it: char| it.is_ascii_digit();
            let start = text[before.len()..].find(is_digit).map(|at| before.len() + at);
            let (before, after) =
                text.split_at(start.or(text.find(is_digit)).unwrap_or(before.len()));
            let (before, after) =
                (before.trim_end_matches(is_digit), after.trim_start_matches(is_digit));
            return [before, pick(&NUMBERS, random), after].concat();
        }
    };
    [before, &new, after].concat()
}
