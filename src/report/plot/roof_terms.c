#include "report/plot/roof_terms.h"

#include "report/page/words.h"

const char *level_name(const struct roofline_level *level)
{
    static const char *const names[] = { [LEVEL_UNKNOWN] = "memory",
                                         [LEVEL_DRAM] = "DRAM",
                                         [LEVEL_CACHE] = "cache",
                                         [LEVEL_REQUESTED] = "with rereads",
                                         [LEVEL_LOCAL] = "local memory" };
    return either(level->cache, names[level->name]);
}

const char *cache_name(struct page *page, const struct roof *roof, size_t index)
{
    return either(roof->caches.items[index].name, compose(page, "L%zu", index + 1));
}

const char *rate_unit(enum arithmetic kind)
{
    return kind == ARITHMETIC_INT32 ? "IOP/s" : "FLOP/s";
}

double roofline_height(const struct roofline_point *place)
{
    return place->projected ? place->attainable : place->rate;
}
