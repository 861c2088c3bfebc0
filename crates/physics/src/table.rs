//! Growth of the tables that have a row for each actor or volume.

/// Makes room for `len` rows, growing by a sixteenth: doubling would nearly double the bytes per actor.
#[inline]
fn make_room<T>(table: &mut Vec<T>, len: usize) {
    if len > table.capacity() {
        table.reserve_exact(len - table.len() + len / 16 + 16);
    }
}

/// Appends a row.
#[inline]
pub(crate) fn push<T>(table: &mut Vec<T>, row: T) {
    make_room(table, table.len() + 1);
    table.push(row);
}

/// The row at `index`, after adding default rows up to it.
#[inline]
pub(crate) fn row<T: Default>(table: &mut Vec<T>, index: usize) -> &mut T {
    if index >= table.len() {
        make_room(table, index + 1);
        table.resize_with(index + 1, T::default);
    }
    &mut table[index]
}
