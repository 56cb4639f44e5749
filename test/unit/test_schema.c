#include <glib.h>

#include "base/json.h"
#include "result/flat.h"
#include "result/table.h"
#include "unit.h"

enum shape { SHAPE_UNKNOWN, SHAPE_ROUND };

struct bolt {
    double size;
    const char *maker, *grade;
};

struct spot {
    double x, y;
};

struct paint {
    const char *colour;
    bool dry;
};

struct hole {
    enum shape shape;
    double depth, turns;
    int offset;
    unsigned number;
    uint64_t serial;
    struct maybe tested;
    struct bolt first;
    const struct bolt *spare;
    LIST(struct bolt) bolts;
    string_list notes;
    figure_list steps;
    MAP(struct literal) settings;
    MAP(literal_list) choices;
    struct {
        double width;
    } rim;
    struct spot spot;
    struct paint *paint;
    const struct leftovers *leftovers;
};

ENUM_SCHEMA(shape, [SHAPE_ROUND] = "round");

static const struct member bolt_members[] = {
    MEMBER(struct bolt, size),
    MEMBER(struct bolt, maker, OMITTED),
    MEMBER(struct bolt, grade, OMITTED_WITH(struct bolt, maker)),
};
RECORD_SCHEMA(bolt);

static const struct member spot_members[] = { MEMBER(struct spot, x), MEMBER(struct spot, y) };
RECORD_SCHEMA(spot);

static const struct member paint_members[] = { MEMBER(struct paint, colour),
                                               MEMBER(struct paint, dry) };
RECORD_SCHEMA(paint);

static const struct member hole_members[] = {
    ENUM_MEMBER(struct hole, shape, shape),
    MEMBER(struct hole, depth, .key = "depth_m"),
    MEMBER(struct hole, turns, WHOLE, OMITTED),
    MEMBER(struct hole, offset),
    MEMBER(struct hole, number, BLANK_AS("null")),
    MEMBER(struct hole, serial, OMITTED),
    MEMBER(struct hole, tested),
    RECORD_MEMBER(struct hole, first, bolt),
    RECORD_MEMBER(struct hole, spare, bolt),
    LIST_MEMBER(struct hole, bolts, bolt),
    MEMBER(struct hole, notes, OMITTED),
    MEMBER(struct hole, steps, WHOLE, OMITTED),
    MAP_MEMBER(struct hole, settings, OMITTED),
    MAP_MEMBER(struct hole, choices, OMITTED),
    MEMBER(struct hole, rim.width),
    RECORD_MEMBER(struct hole, spot, spot, FLAT, OMITTED),
    RECORD_MEMBER(struct hole, paint, paint, FLAT),
};
OPEN_SCHEMA(hole);

/* Takes apostrophes for quotes. */
static json_t *parse(const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    json_t *json = json_loads(quoted, 0, NULL);
    ck_assert_ptr_nonnull(json);
    return json;
}

static struct hole *read_hole(struct arena *arena, const char *text)
{
    json_auto_t *json = parse(text);
    return RECORD_READ(arena, hole, json);
}

static void assert_written(const struct hole *hole, const char *text)
{
    json_auto_t *found = RECORD_WRITE(hole, hole), *expected = parse(text);
    g_autofree char *spelling = json_dumps(found, 0);
    ck_assert_msg(json_equal(found, expected), "wrote %s", spelling);
}

START_TEST(a_blank_record_is_all_unknown)
{
    struct hole hole = BLANK(hole);
    ck_assert(isnan(hole.depth) && isnan(hole.first.size) && isnan(hole.spot.x));
    assert_written(&hole, "{'shape': null, 'depth_m': null, 'offset': 0, 'number': null,"
                          " 'tested': null, 'first': {'size': null}, 'spare': null, 'bolts': [],"
                          " 'rim': {'width': null}}");
}
END_TEST

static const char full[] =
    "{'shape': 'round', 'depth_m': 2.0, 'turns': 3, 'offset': -4, 'number': 4000000000,"
    " 'serial': 9007199254740993, 'tested': false, 'first': {'size': null},"
    " 'spare': {'size': 1.5, 'maker': 'm', 'grade': null}, 'bolts': [{'size': 1.0}, {'size': 2.0}],"
    " 'notes': ['note 1'], 'steps': [1, null, 0.5], 'settings': {'a': 0.1, 'b': 'x'},"
    " 'choices': {'a': [1, 'x']}, 'x': 1.0, 'y': null, 'colour': 'red', 'dry': false,"
    " 'rim': {'width': 5.0}}";

START_TEST(every_kind_of_member_is_read)
{
    struct arena arena = { 0 };
    const struct hole *hole = read_hole(&arena, full);
    ck_assert_ptr_null(hole->leftovers);
    ck_assert_str_eq(WORD(shape, hole->shape), "round");
    ck_assert(hole->depth == 2 && hole->turns == 3 && hole->offset == -4);
    ck_assert(hole->number == 4000000000 && hole->serial == 9007199254740993);
    ck_assert(hole->tested.known && !hole->tested.yes);
    ck_assert(hole->spare->size == 1.5 && hole->bolts.count == 2 && hole->bolts.items[1].size == 2);
    ck_assert(isnan(hole->steps.items[1]) && hole->spot.x == 1 && hole->rim.width == 5);
    ck_assert_str_eq(hole->settings.items[0].value.text, "0.1");
    ck_assert_str_eq(hole->choices.items[0].value.items[1].json, "\"x\"");
    ck_assert_str_eq(hole->paint->colour, "red");
    arena_free(&arena);
}
END_TEST

static const char damaged[] =
    "{'shape': 1, 'depth_m': 'deep', 'offset': 1e30, 'number': -1, 'serial': [], 'tested': 0,"
    " 'first': [], 'spare': 2, 'bolts': {}, 'notes': 'no', 'settings': [1], 'x': {}, 'dry': 1}";

static const char *const documents[] = {
    full,
    "{}",
    "{'shape': 'oval', 'newer': {'a': [1]}, 'first': {'newer': 1}, 'bolts': [{'newer': 2}]}",
    "{'turns': null, 'notes': [], 'settings': {}, 'x': null, 'colour': null, 'serial': 0}",
    "{'rim': {'newer': 1}}",
    damaged,
};

START_TEST(what_was_read_is_written_back_even_from_a_copy)
{
    struct arena first = { 0 }, second = { 0 };
    const struct hole *hole = read_hole(&first, documents[_i]);
    assert_written(hole, documents[_i]);
    hole = RECORD_COPY(&second, hole, hole);
    arena_free(&first);
    assert_written(hole, documents[_i]);
    arena_free(&second);
}
END_TEST

START_TEST(a_change_replaces_what_was_read)
{
    struct arena arena = { 0 };
    struct hole *hole = read_hole(&arena, "{'shape': 'oval', 'depth_m': 1.0, 'notes': ['a']}");
    hole->shape = SHAPE_ROUND;
    hole->depth = NAN;
    hole->tested = maybe_of(true);
    list_printf(&arena, &hole->notes, "%s", "b\xff");
    LIST_ADD(&arena, &hole->bolts, BLANK(bolt))->size = 1;
    assert_written(hole, "{'shape': 'round', 'depth_m': null, 'tested': true,"
                         " 'notes': ['a', 'b\\ufffd'], 'bolts': [{'size': 1.0}]}");
    arena_free(&arena);
}
END_TEST

START_TEST(a_change_to_an_inner_record_keeps_its_unknown_keys)
{
    struct arena arena = { 0 };
    struct hole *hole = read_hole(&arena, "{'first': {'newer': 1}, 'spare': {'newer': 2}}");
    hole->first.size = 3;
    hole->spare = NULL;
    assert_written(hole, "{'first': {'size': 3.0, 'newer': 1}, 'spare': null}");
    arena_free(&arena);
}
END_TEST

START_TEST(items_of_a_wrong_type_are_blank)
{
    struct arena arena = { 0 };
    const struct hole *hole = read_hole(&arena, "{'bolts': [1], 'notes': [null], 'steps': ['a']}");
    ck_assert(isnan(hole->bolts.items[0].size) && isnan(hole->steps.items[0]));
    ck_assert_str_eq(hole->notes.items[0], "");
    ck_assert_ptr_null(hole->paint);
    ck_assert_ptr_null(read_hole(&arena, "[]"));
    arena_free(&arena);
}
END_TEST

static bool is_far(const void *record)
{
    return ((const struct spot *)record)->x > 1;
}

START_TEST(one_member_decides_whether_another_has_a_key)
{
    const struct member rows[] = {
        MEMBER(struct spot, x, OMITTED),
        MEMBER(struct spot, y, OMITTED_WITH(struct spot, x), .key = "with"),
        MEMBER(struct spot, y, OMITTED_UNLESS(is_far), .key = "far"),
    };
    const struct schema schema = { SCHEMA_RECORD, .members = rows, .count = COUNT(rows) };
    const double xs[] = { NAN, 1, 2 };
    const char *texts[] = { "{}", "{'x': 1.0, 'with': null}",
                            "{'x': 2.0, 'with': null, 'far': null}" };
    json_auto_t *found = schema_write(&schema, &(struct spot){ xs[_i], NAN });
    json_auto_t *expected = parse(texts[_i]);
    ck_assert(json_equal(found, expected));
}
END_TEST

START_TEST(the_figures_include_those_of_a_newer_release)
{
    struct arena arena = { 0 };
    const struct hole *hole = read_hole(&arena, "{'depth_m': 2.0, 'shape': 'round', 'newer': 3}");
    leaf_list leaves = flatten(&arena, &hole_schema, hole, NULL);
    ck_assert_uint_eq(leaves.count, 3);
    ck_assert_str_eq(leaves.items[2].path, "newer");
    ck_assert(isnan(leaves.items[0].number));
    ck_assert(leaves.items[1].number == 2 && leaves.items[2].number == 3);
    arena_free(&arena);
}
END_TEST

START_TEST(a_list_keeps_its_items_as_it_grows)
{
    struct arena arena = { 0 };
    MAP(int) map = { 0 };
    for (int i = 0; i < 100; i++)
        LIST_ADD(&arena, &map, { "n", i });
    int expected = 0;
    LIST_EACH (entry, &map)
        ck_assert_int_eq(entry->value, expected++);
    ck_assert_int_eq(expected, 100);
    arena_free(&arena);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_blank_record_is_all_unknown);
    tcase_add_test(tests, every_kind_of_member_is_read);
    tcase_add_loop_test(tests, what_was_read_is_written_back_even_from_a_copy, 0, COUNT(documents));
    tcase_add_test(tests, a_change_replaces_what_was_read);
    tcase_add_test(tests, a_change_to_an_inner_record_keeps_its_unknown_keys);
    tcase_add_test(tests, items_of_a_wrong_type_are_blank);
    tcase_add_loop_test(tests, one_member_decides_whether_another_has_a_key, 0, 3);
    tcase_add_test(tests, the_figures_include_those_of_a_newer_release);
    tcase_add_test(tests, a_list_keeps_its_items_as_it_grows);
}
