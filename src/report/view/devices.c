#include "report/view/devices.h"

#include "report/plot/bars.h"
#include "report/view/terms.h"

static struct device_list list_of(const clroof_result *result)
{
    return result->list ? *result->list : BLANK(device_list);
}

static void add_device(struct page *page, const struct device_facts *device, size_t index)
{
    struct table table = { page };
    page_fold(page, (struct fold){ compose(page, "%zu: %s", index, or_empty(device->name)),
                                   .open = true });
    table_fact(&table, "platform",
               join(page, ", ", device->platform, phrase(page, "driver %s", device->driver)));
    table_fact(&table, "language",
               join(page, ", ", device->c_version, device->fp16 ? "fp16" : "",
                    device->fp64 ? "fp64" : "", device->images.yes ? "images" : ""));
    table_fact(&table, "hardware",
               join(page, ", ", or_empty(device->board), WORD(device_type, device->type),
                    counted(page, device->compute_units, "compute unit"),
                    phrase(page, "%s global", as_scaled(page, device->global_bytes, "B")),
                    phrase(page, "%s local", as_scaled(page, device->local_bytes, "B"))));
    table_end(&table);
    page_unfold(page);
}

static void show_devices(struct page *page, const clroof_result *result)
{
    struct device_list list = list_of(result);
    page_title(
        page,
        (struct title){ counted(page, (double)list.devices.count, "OpenCL device"),
                        .remark = "choose one with --device and its number, or part of its name" });
    for (size_t i = 0; i < list.devices.count; i++)
        add_device(page, &list.devices.items[i].facts, i);
    add_notes(page, "note", &list.problems);
}

static bool draw_memories(struct page *page, const clroof_result *result)
{
    struct device_list list = list_of(result);
    struct bar_chart plot = { { "Global memory", "B" } };
    LIST_EACH (device, &list.devices) {
        double bytes = device->facts.global_bytes;
        LIST_ADD(&page->arena, &plot.bars,
                 { device->facts.name, as_scaled(page, bytes, "B"), TONE_MEMORY, bytes });
    }
    return page_figure(page, (struct figure){ "Memory", paint_bars, &plot });
}

const struct view devices_view = { show_devices, draw_memories };
