/* Support for the census variant. src/model/cache/census.h describes the marks. */

struct clroof_layout {
    uint together, epochs, row_words, sector_shift, cell_shift;
    float per_round, per_item, per_access;
};

/* Multiples of the golden ratio place each stretch's cell, so that every stride meets its share. */
bool clroof_is_cell(ulong sector, uint cell_shift)
{
    ulong place = (ulong)((uint)(sector >> cell_shift) * 0x9e3779b9u) << cell_shift >> 32;
    return (sector & ((1UL << cell_shift) - 1)) == place;
}

/* Looking first spares most of the atomics. */
void clroof_mark(global uint *row, global const uint *cells, int object, ulong stretch)
{
    if (object < 0 || stretch >= cells[object + 1] - cells[object])
        return;
    uint cell = cells[object] + (uint)stretch, bit = 1u << cell % 32;
    if (!(row[cell / 32] & bit))
        atomic_or(row + cell / 32, bit);
}

void clroof_watch(global uint *marks, global const uint *cells, struct clroof_layout layout,
                  float start, uint accesses, int object, ulong offset, uint write)
{
    ulong sector = offset >> layout.sector_shift;
    if (!clroof_is_cell(sector, layout.cell_shift))
        return;
    uint epoch = min(convert_uint_sat(start + accesses * layout.per_access), layout.epochs - 1);
    clroof_mark(marks + (2 * epoch + write) * layout.row_words, cells, object,
                sector >> layout.cell_shift);
}

#define CLROOF_WATCH(object, offset, write)                                                       \
    clroof_watch(clroof_marks, clroof_cells, clroof_layout, clroof_start, clroof_accesses, object, \
                 offset, write)
