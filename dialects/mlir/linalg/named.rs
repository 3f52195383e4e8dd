//! What each named op stands for: its loops, and its body.

use phiral_sdk::{Ir, Op};

use super::ElementwiseKind as Function;
use super::ElementwiseKind::{Add, MaxSigned, MaxUnsigned, MinSigned, MinUnsigned};
use super::ElementwiseOp;

/// What a named op computes from one element of each operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Formula {
    /// The input.
    Same,
    /// The input, as the type of the output.
    Convert,
    /// This function of the inputs.
    Apply(Function),
    /// `out + a * b`, in the type of the output.
    Product,
    /// `out + (a - a_zero) * (b - b_zero)`, where the zeros are the third and fourth inputs.
    Quantized,
    /// This function of the output and the first input. The second only has the window's shape.
    Pool(Function),
    /// A number between the first two inputs, from the third and the loop counters.
    Random,
}

/// `"mnk: mk,kn->mn"` names the loops from the outside in, and then the loop along each dimension
/// of the inputs and of the output. `D`, `H` and `W` slide a window: `H` is `h * stride + y *
/// dilation`, and the others are alike with `z` and `x`. Without letters, the op works element by
/// element.
pub(super) type Loops = &'static str;

pub(super) fn has_window(loops: Loops) -> bool {
    loops.contains('W')
}

pub(super) fn definition(ir: &Ir, op: Op) -> Option<(Loops, Formula)> {
    use Formula::*;
    let name = ir.op_name(op).as_str().strip_prefix("linalg.")?;
    if let Some(plain) = name.strip_suffix("_q").or_else(|| name.strip_prefix("quantized_")) {
        return Some((product(plain)?, Quantized));
    } else if let Some(pooling) = name.strip_prefix("pooling_") {
        return pooled(pooling);
    } else if let Some(loops) = product(name) {
        return Some((loops, Product));
    }
    let formula = match name {
        "fill_rng_2d" => return Some(("mn: ,,->mn", Random)),
        "fill" | "transpose" | "broadcast" => Same,
        "copy" => Convert,
        "contract" => Product,
        "elementwise" => Apply(ir.view::<ElementwiseOp>(op)?.kind(ir)),
        "max" => Apply(MaxSigned),
        "min" => Apply(MinSigned),
        _ => Apply(*Function::CASES.iter().find(|case| case.keyword() == name)?),
    };
    Some(("", formula))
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

/// From what follows `pooling_` in a name.
fn pooled(name: &str) -> Option<(Loops, Formula)> {
    let (layout, function) = name.split_once('_')?;
    let loops = match layout {
        "nwc" => "nwcx: nWc,x->nwc",
        "ncw" => "ncwx: ncW,x->ncw",
        "nhwc" => "nhwcyx: nHWc,yx->nhwc",
        "nchw" => "nchwyx: ncHW,yx->nchw",
        "ndhwc" => "ndhwczyx: nDHWc,zyx->ndhwc",
        _ => return None,
    };
    let function = match function {
        "sum" => Add,
        "max" => MaxSigned,
        "min" => MinSigned,
        "max_unsigned" => MaxUnsigned,
        "min_unsigned" => MinUnsigned,
        _ => return None,
    };
    Some((loops, Formula::Pool(function)))
}

impl Formula {
    pub(super) fn input_count(self) -> usize {
        match self {
            Self::Same | Self::Convert => 1,
            Self::Apply(Function::Select) | Self::Random => 3,
            // The functions of one argument come first.
            Self::Apply(function) if function.number() < Add.number() => 1,
            Self::Apply(_) | Self::Product | Self::Pool(_) => 2,
            Self::Quantized => 4,
        }
    }
}
