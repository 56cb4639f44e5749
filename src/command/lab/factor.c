/* Blocked factorisations of matrices stored by columns. Each factors a panel of BLOCK columns with
 * little parallel work, and then updates the rest with the matrix product, which has nearly all
 * the operations. */
#include "command/lab/launches.h"
#include "command/lab/matmul.h"
#include "command/lab/residual.h"

/* As in the kernels. */
enum { BLOCK = 128, STRIP = 16, AHEAD_STRIP = 4, ROWS_IN_REGISTERS = 16, MAX_SLICES = 16 };

enum { IN_TURN, AHEAD };

/* Part of a matrix: where it starts, and the distance between its columns. */
struct view {
    handle buffer;
    uint64_t at, pitch;
};

struct update {
    struct view a, b, c;
    uint64_t rows, columns, depth, slice;
    bool overwrite, lower;
};

/* Vectors lie `x.pitch` apart, or side by side with `across`. */
struct solve {
    struct view l, x;
    handle y;
    uint64_t size, vectors, slices;
    bool unit, across;
};

static uint64_t divide_up(uint64_t a, uint64_t b)
{
    return (a + b - 1) / b;
}

static bool looks_ahead(const struct step *step)
{
    return step->spec->variant == AHEAD;
}

static struct view from(const struct step *step, handle matrix, uint64_t row, uint64_t column)
{
    return (struct view){ matrix, column * step->n + row, step->n };
}

/* A panel's launch. Of those that look ahead, the second is the first with all kinds of work. */
static void launch_panel(struct step *step, uint64_t column, const struct binding *bindings)
{
    if (looks_ahead(step) && column == AHEAD_STRIP)
        step_launch_main(step, bindings);
    else
        step_launch(step, step->spec->file, bindings);
}

static void update(struct step *step, struct update u)
{
    step_launch(
        step, "factor/update.json",
        BINDINGS(BUFFER("a", u.a.buffer), NUMBER("a_at", u.a.at), NUMBER("a_pitch", u.a.pitch),
                 BUFFER("b", u.b.buffer), NUMBER("b_at", u.b.at), NUMBER("b_pitch", u.b.pitch),
                 BUFFER("c", u.c.buffer), NUMBER("c_at", u.c.at), NUMBER("c_pitch", u.c.pitch),
                 NUMBER("rows", u.rows), NUMBER("columns", u.columns), NUMBER("depth", u.depth),
                 NUMBER("slice", u.slice ? u.slice : u.depth), NUMBER("subtract", !u.overwrite),
                 NUMBER("lower", u.lower)));
}

static void solve(struct step *step, struct solve s)
{
    step_launch(
        step, looks_ahead(step) ? "factor/blocked.json" : "factor/solve.json",
        BINDINGS(BUFFER("l", s.l.buffer), NUMBER("l_at", s.l.at), NUMBER("l_pitch", s.l.pitch),
                 NUMBER("unit", s.unit), BUFFER("x", s.x.buffer), NUMBER("x_at", s.x.at),
                 NUMBER("x_next", s.across ? 1 : s.x.pitch),
                 NUMBER("x_step", s.across ? s.x.pitch : 1), NUMBER("x_slice", s.vectors * BLOCK),
                 NUMBER("slices", s.slices ? s.slices : 1), BUFFER("y", s.y),
                 NUMBER("size", s.size), NUMBER("vectors", s.vectors)));
}

static void define_shapes(struct step *step)
{
    bool cpu = device_is(step->device, DEVICE_CPU);
    double most = device_facts(step->device)->max_group;
    uint64_t group = cpu ? 1 : most >= 1024 ? 1024 : most >= 256 ? 256 : 64;
    if (looks_ahead(step)) {
        /* Every item adds to the cost of a barrier, so each takes as many rows as fit it. */
        uint64_t fewest = 256;
        while (fewest < group && fewest * ROWS_IN_REGISTERS < step->n)
            fewest *= 2;
        group = fewest;
        step_define(step, "EACH", divide_up(step->n, group));
    }
    step_define(step, "PANELS", cpu);
    step_define(step, "GROUP", group);
    if (cpu)
        matmul_define_panels(step);
    else
        matmul_define_vectors(step);
}

/* `cubes` times n cubed is the usual count of operations. Returns the matrix to factor. */
static handle prepare(struct step *step, value_function *matrix, double cubes)
{
    uint64_t n = step->n;
    define_shapes(step);
    step->restore.from = step_input(step, n * n, matrix, &n);
    step->restore.to = step_zeros(step, n * n);
    step->about->operations = cubes * pow((double)n, 3);
    step->about->bytes = 8.0 * (double)(n * n);
    step->about->ceiling = LAB_CEILING_PRODUCT;
    return step->restore.to;
}

static void run_product(struct step *step)
{
    uint64_t n = step->n;
    define_shapes(step);
    /* The check reads by rows, which swaps the factors. */
    struct view b = { matmul_input(step, 0), 0, n }, a = { matmul_input(step, 1), 0, n };
    struct view c = { step_zeros(step, n * n), 0, n };
    update(step, (struct update){ a, b, c, n, n, n, .overwrite = true });
    step_run(step);
    matmul_check(step, c.buffer);
}

/* With the columns from `left` up to `right` factored, brings those up to `end` up to date. */
static void eliminate(struct step *step, handle a, handle y, uint64_t left, uint64_t right,
                      uint64_t end, const char *update_part)
{
    if (right == end)
        return;
    solve(step, (struct solve){ from(step, a, left, left), from(step, a, left, right), y,
                                right - left, end - right, .unit = true });
    step_part(step, update_part);
    update(step, (struct update){ from(step, a, right, left),
                                  { y, 0, BLOCK },
                                  from(step, a, right, right),
                                  step->n - right,
                                  end - right,
                                  right - left });
}

static void lu_panel(struct step *step, handle a, handle pivots, handle y, uint64_t left,
                     uint64_t right)
{
    for (uint64_t first = left; first < right; first += STRIP) {
        step_launch(step, step->spec->file,
                    BINDINGS(BUFFER("a", a), BUFFER("pivots", pivots), NUMBER("left", left),
                             NUMBER("first", first), NUMBER("right", right), NUMBER("n", step->n)));
        eliminate(step, a, y, first, MIN(first + STRIP, right), right, "panel");
    }
}

/* A launch for each strip, and one more that applies the last. */
static void lu_panel_ahead(struct step *step, handle a, handle pivots, uint64_t left,
                           uint64_t right)
{
    for (uint64_t first = left; first < right + AHEAD_STRIP; first += AHEAD_STRIP)
        launch_panel(step, first,
                     BINDINGS(BUFFER("a", a), BUFFER("pivots", pivots), NUMBER("left", left),
                              NUMBER("first", first), NUMBER("n", step->n)));
}

static void run_lu(struct step *step)
{
    uint64_t n = step->n;
    handle a = prepare(step, signed_values, 2.0 / 3);
    handle pivots = step_zeros(step, n), y = step_zeros(step, n * BLOCK);
    for (uint64_t left = 0; left < n; left += BLOCK) {
        uint64_t right = MIN(left + BLOCK, n);
        step_part(step, "panel");
        if (looks_ahead(step))
            lu_panel_ahead(step, a, pivots, left, right);
        else
            lu_panel(step, a, pivots, y, left, right);
        step_part(step, "solve");
        step_launch(step, "factor/swap.json",
                    BINDINGS(BUFFER("a", a), BUFFER("pivots", pivots), NUMBER("left", left),
                             NUMBER("right", right), NUMBER("n", n)));
        eliminate(step, a, y, left, right, n, "update");
    }
    step_run(step);
    residual_lu(step, a, pivots);
}

static void factor_diagonal(struct step *step, handle a, uint64_t left)
{
    step_part(step, "panel");
    step_launch(step, "factor/cholesky.json",
                BINDINGS(BUFFER("a", a), NUMBER("left", left),
                         NUMBER("right", MIN(left + BLOCK, step->n)), NUMBER("n", step->n)));
}

static void run_cholesky(struct step *step)
{
    uint64_t n = step->n;
    handle a = prepare(step, positive_matrix, 1.0 / 3), y = step_zeros(step, n * BLOCK);
    factor_diagonal(step, a, 0);
    for (uint64_t left = 0, right = BLOCK; right < n; left = right, right += BLOCK) {
        struct view below = from(step, a, right, left), rest = from(step, a, right, right);
        uint64_t side = n - right;
        step_part(step, "solve");
        solve(step,
              (struct solve){ from(step, a, left, left), below, y, BLOCK, side, .across = true });
        step_part(step, "update");
        if (looks_ahead(step)) {
            step_launch(
                step, step->spec->file,
                BINDINGS(BUFFER("a", a), BUFFER("y", y), NUMBER("left", right), NUMBER("n", n)));
            continue;
        }
        update(step,
               (struct update){ below, { y, 0, BLOCK }, rest, side, side, BLOCK, .lower = true });
        factor_diagonal(step, a, right);
    }
    step_run(step);
    residual_cholesky(step, a);
}

struct reflections {
    handle a, v, turned, gram, diagonal, z, y;
};

/* V' C has only BLOCK rows, so it is cut along its depth until every compute unit has tiles. */
static uint64_t slice_of(const struct step *step, uint64_t depth, uint64_t columns)
{
    uint64_t units = (uint64_t)fmax(0, device_units(device_facts(step->device)));
    uint64_t slices = MIN(2 * units / divide_up(columns, BLOCK), MAX_SLICES);
    return divide_up(depth, (slices ? slices : 1) * STRIP) * STRIP;
}

static void reflect_rest(struct step *step, const struct reflections *q, uint64_t left)
{
    uint64_t rows = step->n - left, columns = rows - BLOCK, slice = slice_of(step, rows, columns);
    struct view rest = from(step, q->a, left, left + BLOCK), z = { q->z, 0, BLOCK };
    struct view turned = { q->turned, left * BLOCK, BLOCK }, y = { q->y, 0, BLOCK };
    step_part(step, "update");
    update(step, (struct update){ turned, rest, z, BLOCK, columns, rows, slice, true });
    step_part(step, "solve");
    solve(step, (struct solve){
                    { q->gram, 0, BLOCK }, z, q->y, BLOCK, columns, divide_up(rows, slice), true });
    step_part(step, "update");
    update(step, (struct update){ from(step, q->v, left, left), y, rest, rows, columns, BLOCK });
}

/* A launch for each column; or for each strip, and one more that applies the last. */
static void qr_panel(struct step *step, const struct reflections *q, uint64_t left)
{
    bool ahead = looks_ahead(step);
    uint64_t each = ahead ? AHEAD_STRIP : 1, end = MIN(left + BLOCK, step->n) + (ahead ? each : 0);
    step_part(step, "panel");
    for (uint64_t j = left; j < end; j += each)
        launch_panel(step, j,
                     BINDINGS(BUFFER("a", q->a), BUFFER("v", q->v), BUFFER("turned", q->turned),
                              BUFFER("gram", q->gram), BUFFER("diagonal", q->diagonal),
                              NUMBER("left", left), NUMBER(ahead ? "first" : "j", j),
                              NUMBER("n", step->n)));
}

static void run_qr(struct step *step)
{
    uint64_t n = step->n;
    struct reflections q = { .a = prepare(step, signed_values, 4.0 / 3) };
    q.v = step_zeros(step, n * n);
    q.turned = step_zeros(step, n * BLOCK);
    q.gram = step_zeros(step, BLOCK * BLOCK);
    q.diagonal = step_zeros(step, n);
    q.z = step_zeros(step, n * BLOCK * MAX_SLICES);
    q.y = step_zeros(step, n * BLOCK);
    for (uint64_t left = 0; left < n; left += BLOCK) {
        qr_panel(step, &q, left);
        if (left + BLOCK < n)
            reflect_rest(step, &q, left);
    }
    step_run(step);
    residual_qr(step, q.a, q.diagonal, q.v);
}

static const struct step_spec steps[] = {
    { "product", run_product, "factor/update.json",
      "The tuned matrix product, whose rate the others would like to reach." },
    { "cholesky", run_cholesky, "factor/cholesky.json",
      "One group factors each block on the diagonal; the rest is parallel.",
      .baseline = "product" },
    { "cholesky-ahead", run_cholesky, "factor/cholesky-ahead.json",
      "The next block is factored during the update, and solves go sixteen columns at a time.",
      .baseline = "cholesky", .variant = AHEAD, .runs_on = NO_CPUS },
    { "lu", run_lu, "factor/lu.json", "One group searches each whole column for its pivot.",
      .baseline = "product" },
    { "lu-ahead", run_lu, "factor/lu-ahead.json",
      "Each group holds four columns in registers; one factors its own while the others update.",
      .baseline = "lu", .variant = AHEAD, .runs_on = NO_CPUS },
    { "qr", run_qr, "factor/qr.json",
      "A launch makes each reflection; two products apply a panel's all at once.",
      .baseline = "product" },
    { "qr-ahead", run_qr, "factor/qr-ahead.json",
      "Strips in registers, as for LU: a launch makes four reflections.", .baseline = "qr",
      .variant = AHEAD, .runs_on = NO_CPUS },
};

const struct lab factor_lab = {
    .name = "factor",
    .title = "LU, Cholesky and QR: how much of the product's rate survives",
    .size_means = "the matrix's side",
    .error_means = "the relative residual on a random vector",
    .borrows = "matmul",
    .sizes = { .check = 276, .small = 2000, .large = 8192 },
    .square = true,
    .steps = steps,
    .step_count = COUNT(steps),
};
