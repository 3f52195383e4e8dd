//! The loops that each named op stands for.

use phiral_sdk::{Ir, Op};

/// `"mnk: mk,kn->mn"` names the loops from the outside in, and then the loop along each dimension
/// of the inputs and of the output. `D`, `H` and `W` slide a window: `H` is `h * stride + y *
/// dilation`, and the others are alike with `z` and `x`.
pub(super) type Loops = &'static str;

pub(super) fn has_window(loops: Loops) -> bool {
    loops.contains('W')
}

/// None if `op` works element by element, or states its loops. Zero points are left out.
pub(super) fn loops_of(ir: &Ir, op: Op) -> Option<Loops> {
    let name = ir.op_name(op).as_str().strip_prefix("linalg.")?;
    match name.strip_prefix("pooling_") {
        Some(pooling) => pooled(pooling.split_once('_')?.0),
        None if name == "fill_rng_2d" => Some("mn: ,,->mn"),
        None => product(name.trim_start_matches("quantized_").trim_end_matches("_q")),
    }
}

fn product(name: &str) -> Option<Loops> {
    Some(match name {
        "dot" => "k: k,k->",
        "matvec" => "mk: mk,k->m",
        "vecmat" => "nk: k,kn->n",
        "matmul" => "mnk: mk,kn->mn",
        "mmt4d" => "mnkijl: mkil,nkjl->mnij",
        "batch_matvec" => "bmk: bmk,bk->bm",
        "batch_vecmat" => "bnk: bk,bkn->bn",
        "batch_matmul" => "bmnk: bmk,bkn->bmn",
        "batch_reduce_matmul" => "bmnk: bmk,bkn->mn",
        "batch_mmt4d" => "bmnkijl: bmkil,bnkjl->bmnij",

        "conv_1d" => "wx: W,x->w",
        "conv_2d" => "hwyx: HW,yx->hw",
        "conv_3d" => "dhwzyx: DHW,zyx->dhw",
        "conv_1d_nwc_wcf" => "nwfxc: nWc,xcf->nwf",
        "conv_1d_ncw_fcw" => "nfwcx: ncW,fcx->nfw",
        "conv_2d_nhwc_hwcf" => "nhwfyxc: nHWc,yxcf->nhwf",
        "conv_2d_nhwc_fhwc" => "nhwfyxc: nHWc,fyxc->nhwf",
        "conv_2d_nchw_fchw" => "nfhwcyx: ncHW,fcyx->nfhw",
        "conv_2d_ngchw_fgchw" => "ngfhwcyx: ngcHW,fgcyx->ngfhw",
        "conv_2d_ngchw_gfchw" => "ngfhwcyx: ngcHW,gfcyx->ngfhw",
        "conv_2d_nhwgc_gfhwc" => "nhwgfyxc: nHWgc,gfyxc->nhwgf",
        "conv_3d_ndhwc_dhwcf" => "ndhwfzyxc: nDHWc,zyxcf->ndhwf",
        "conv_3d_ncdhw_fcdhw" => "nfdhwczyx: ncDHW,fczyx->nfdhw",

        "depthwise_conv_1d_nwc_wc" => "nwcx: nWc,xc->nwc",
        "depthwise_conv_1d_ncw_cw" => "nwcx: ncW,cx->ncw",
        "depthwise_conv_1d_nwc_wcm" => "nwcmx: nWc,xcm->nwcm",
        "depthwise_conv_2d_nhwc_hwc" => "nhwcyx: nHWc,yxc->nhwc",
        "depthwise_conv_2d_nchw_chw" => "nhwcyx: ncHW,cyx->nchw",
        "depthwise_conv_2d_nhwc_hwcm" => "nhwcmyx: nHWc,yxcm->nhwcm",
        "depthwise_conv_3d_ndhwc_dhwc" => "ndhwzyxc: nDHWc,zyxc->ndhwc",
        "depthwise_conv_3d_ncdhw_cdhw" => "ndhwzyxc: ncDHW,czyx->ncdhw",
        "depthwise_conv_3d_ndhwc_dhwcm" => "ndhwmzyxc: nDHWc,zyxcm->ndhwcm",
        _ => return None,
    })
}

fn pooled(layout: &str) -> Option<Loops> {
    Some(match layout {
        "nwc" => "nwcx: nWc,x->nwc",
        "ncw" => "ncwx: ncW,x->ncw",
        "nhwc" => "nhwcyx: nHWc,yx->nhwc",
        "nchw" => "nchwyx: ncHW,yx->nchw",
        "ndhwc" => "ndhwczyx: nDHWc,zyx->ndhwc",
        _ => return None,
    })
}
