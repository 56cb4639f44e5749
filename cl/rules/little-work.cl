/* Starting the work-items takes longer than their work.
 *
 * A device starts groups at a limited rate. When each work-item handles a
 * byte or one float, that rate sets the time, and memory waits.
 *
 * Give each work-item a vector or a short loop. `after` needs a sixteenth of
 * the work-items. */

kernel void before(global const uchar *in, global uchar *out)
{
    size_t i = get_global_id(0);
    out[i] = ~in[i];
}

kernel void after(global const uchar16 *in, global uchar16 *out)
{
    size_t i = get_global_id(0);
    out[i] = ~in[i];
}
