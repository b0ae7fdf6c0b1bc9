//! Draws a chart as SVG on one line, with no script, style sheet or font of its own.

use ado_protocol::fitted;
use unicode_width::UnicodeWidthStr;

use super::words::with_commas;
use crate::markup::entities;

const WIDTH: f64 = 860.;
const PLOT_HEIGHT: f64 = 220.;
const BAR_PITCH: f64 = 26.;
/// About what one narrow character takes.
const LETTER: f64 = 6.8;
const LONGEST_LABEL: usize = 40;
const INK: &str = "#5a6478";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Line,
    Area,
    Columns,
    Bars,
}

pub(super) struct Chart {
    pub kind: Kind,
    /// At least one.
    pub labels: Vec<String>,
    /// All but lines are stacked, the first lowest.
    pub series: Vec<Series>,
}

pub(super) struct Series {
    pub name: String,
    pub colour: &'static str,
    pub is_dashed: bool,
    /// One for each label.
    pub values: Vec<Option<f64>>,
}

impl Chart {
    pub fn svg(&self) -> String {
        let legend = self.legend();
        let top = if legend.is_empty() { 14. } else { 40. };
        let (body, bottom) =
            if self.kind == Kind::Bars { self.bars(top - 10.) } else { self.plot(top) };
        let names = entities(&Vec::from_iter(self.series.iter().map(|it| &*it.name)).join(", "));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {bottom}\" role=\"img\" \
             aria-label=\"{names}\" font-size=\"12\" fill=\"{INK}\">{legend}{body}</svg>"
        )
    }

    fn legend(&self) -> String {
        let mut x = 0.;
        let entry = |series: &Series| {
            let [y, height] = if series.is_dashed { [11., 2.] } else { [6., 11.] };
            let swatch = rectangle([x, y, 11., height], series.colour, &series.name);
            let words = text(x + 17., 16., "start", &series.name);
            x += 38. + LETTER * series.name.width() as f64;
            swatch + &words
        };
        self.series.iter().filter(|_| self.series.len() > 1).map(entry).collect()
    }

    /// The sum of the first `count` series at a label.
    fn stacked(&self, count: usize, at: usize) -> f64 {
        self.series[..count]
            .iter()
            .filter_map(|it| it.values[at])
            .fold(0., |sum, it| sum + it.max(0.))
    }

    fn total(&self, at: usize) -> f64 {
        self.stacked(self.series.len(), at)
    }

    /// The parts of one bar or column. `place` is given where a part starts and ends.
    fn stack(&self, at: usize, place: impl Fn(f64, f64) -> [f64; 4]) -> String {
        let part = |(count, series): (usize, &Series)| {
            let value = series.values[at].filter(|it| *it > 0.)?;
            let tip = format!("{}, {}: {}", self.labels[at], series.name, with_commas(value, 1));
            let from = self.stacked(count, at);
            Some(rectangle(place(from, from + value), series.colour, &tip))
        };
        self.series.iter().enumerate().filter_map(part).collect()
    }

    fn bars(&self, top: f64) -> (String, f64) {
        let labels = Vec::from_iter(self.labels.iter().map(|it| fitted(it, LONGEST_LABEL)));
        let left = 12. + LETTER * labels.iter().map(|it| it.width()).max().unwrap_or(0) as f64;
        let highest = (0..labels.len()).map(|at| self.total(at)).fold(f64::MIN_POSITIVE, f64::max);
        let x = |value: f64| left + (WIDTH - left - 60.) * value / highest;
        let bar = |(at, label): (usize, &String)| {
            let (y, total) = (top + BAR_PITCH * at as f64, self.total(at));
            text(left - 10., y + 14., "end", label)
                + &self.stack(at, |from, to| [x(from), y + 1., x(to) - x(from), 18.])
                + &text(x(total) + 6., y + 14., "start", &with_commas(total, 1))
        };
        (labels.iter().enumerate().map(bar).collect(), top + BAR_PITCH * labels.len() as f64)
    }

    fn plot(&self, top: f64) -> (String, f64) {
        let (count, bottom) = (self.labels.len(), top + PLOT_HEIGHT);
        let values = || self.series.iter().flat_map(|it| it.values.iter().flatten().copied());
        let ticks = match self.kind {
            Kind::Line => ticks(values().fold(0., f64::min), values().fold(0., f64::max)),
            _ => ticks(0., (0..count).map(|at| self.total(at)).fold(0., f64::max)),
        };
        let (lowest, highest) = (ticks[0], ticks[ticks.len() - 1]);
        let left = 20. + LETTER * with_commas(highest, 0).len() as f64;
        let (room, is_banded) = (WIDTH - left - 24., self.kind == Kind::Columns || count == 1);
        let pitch = room / if is_banded { count } else { count - 1 } as f64;
        let x = |at: usize| left + pitch * (at as f64 + if is_banded { 0.5 } else { 0. });
        let y = |value: f64| bottom - PLOT_HEIGHT * (value - lowest) / (highest - lowest);

        let mut svg = String::new();
        for tick in ticks {
            svg += &format!("<path d=\"M{left:.1} {:.1}h{room:.1}\" stroke=\"#e6e9ef\"/>", y(tick));
            svg += &text(left - 8., y(tick) + 4., "end", &with_commas(tick, 2));
        }
        let labels = Vec::from_iter(self.labels.iter().map(|it| fitted(it, LONGEST_LABEL)));
        let widest = labels.iter().map(|it| it.width()).max().unwrap_or(0);
        let every = ((LETTER * widest as f64 + 16.) / pitch).ceil().max(1.) as usize;
        for at in (0..count).rev().step_by(every) {
            svg += &text(x(at), bottom + 20., "middle", &labels[at]);
        }
        let point = |at: usize, value: f64| format!("{:.1},{:.1} ", x(at), y(value));
        match self.kind {
            Kind::Line => svg.extend(self.series.iter().rev().map(|series| {
                line(series, |at, value| (x(at), y(value)), pitch >= 14., &self.labels)
            })),
            Kind::Area if count > 1 => {
                svg.extend(self.series.iter().enumerate().map(|(below, series)| {
                    let upper = (0..count).map(|at| point(at, self.stacked(below + 1, at)));
                    let lower = (0..count).rev().map(|at| point(at, self.stacked(below, at)));
                    let points = String::from_iter(upper.chain(lower));
                    format!("<polygon points=\"{points}\" fill=\"{}\"/>", series.colour)
                }))
            }
            _ => {
                let width = (pitch * 0.7).min(72.);
                for at in 0..count {
                    svg += &self
                        .stack(at, |from, to| [x(at) - width / 2., y(to), width, y(from) - y(to)]);
                    let total = with_commas(self.total(at), 1);
                    if LETTER * total.len() as f64 <= pitch {
                        svg += &text(x(at), y(self.total(at)) - 4., "middle", &total);
                    }
                }
            }
        }
        (svg, bottom + 28.)
    }
}

fn line(
    series: &Series,
    place: impl Fn(usize, f64) -> (f64, f64),
    has_room_for_dots: bool,
    labels: &[String],
) -> String {
    let Series { name, colour, is_dashed, values } = series;
    let (mut points, mut dots) = (String::new(), String::new());
    for (at, value) in values.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?))) {
        let (x, y) = place(at, value);
        points += &format!("{x:.1},{y:.1} ");
        if has_room_for_dots && !is_dashed {
            let tip = entities(&format!("{}, {name}: {}", labels[at], with_commas(value, 1)));
            dots += &format!(
                "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3.5\" fill=\"{colour}\"><title>{tip}</title></circle>"
            );
        }
    }
    let stroke = if *is_dashed {
        "stroke-width=\"1.5\" stroke-dasharray=\"5 4\""
    } else {
        "stroke-width=\"2.5\""
    };
    format!(
        "<polyline points=\"{points}\" fill=\"none\" stroke=\"{colour}\" {stroke} stroke-linejoin=\"round\"/>{dots}"
    )
}

/// Round numbers that span a range which has 0 in it. There are at least two.
fn ticks(lowest: f64, highest: f64) -> Vec<f64> {
    let (lowest, highest) = (lowest.max(-1e15), highest.clamp(1., 1e15));
    let rough = ((highest - lowest) / 5.).max(1.);
    let power = 10_f64.powf(rough.log10().floor());
    let step = [1., 2., 5.].map(|it| it * power).into_iter().find(|it| *it >= rough);
    let step = step.unwrap_or(10. * power);
    let steps = (lowest / step).floor() as i64..=(highest / step).ceil() as i64;
    steps.map(|count| count as f64 * step).collect()
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{}</text>", entities(words))
}

fn rectangle([x, y, width, height]: [f64; 4], colour: &str, tip: &str) -> String {
    format!(
        "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"2\" \
         fill=\"{colour}\"><title>{}</title></rect>",
        entities(tip)
    )
}
