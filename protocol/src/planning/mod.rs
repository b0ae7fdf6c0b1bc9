//! Teams, and how they plan their work: boards, sprints and capacity.

mod board;
mod capacity;
mod columns;
mod report;
mod sprints;
mod teams;

pub use board::{Board, BoardColumn, BoardName, Card, ListBoards, ShowBoard};
pub use capacity::{
    Activity, Capacities, Capacity, Days, GetCapacity, ReplaceCapacity, SetCapacity,
};
pub use columns::{Column, ListColumns, ReplaceColumns, SetColumn};
pub use report::{ItemNote, Load, ShowSprint, SprintReport, StateCount};
pub use sprints::{
    AddSprint, CloseSprint, ListSprintItems, ListSprints, RemoveSprint, Sprint, When,
};
pub use teams::{ListMembers, ListTeams, Member, Team};

/// A number of hours or points, without the noise of binary fractions.
fn amount(value: f64) -> String {
    // Adding zero turns the `-0` of an empty sum into `0`.
    ((value * 100.).round() / 100. + 0.).to_string()
}
