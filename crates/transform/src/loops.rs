//! The passes that rest on scalar evolution.

use crate::progress::Progress;

pub(crate) fn simplify_induction(_: &mut Progress<'_>) {}

pub(crate) fn delete(_: &mut Progress<'_>) {}

pub(crate) fn peel(_: &mut Progress<'_>) {}

pub(crate) fn unroll(_: &mut Progress<'_>) {}

pub(crate) fn reduce(_: &mut Progress<'_>) {}
