//! The window's files. They are the ones that the server embeds, so the app holds ui/ once.

use std::{borrow::Cow, iter, sync::LazyLock};

use tauri::{
    Assets, Wry,
    utils::assets::{AssetKey, AssetsIter, CspHash},
};
use tilefold_server::Page;

static PAGE: LazyLock<Page> = LazyLock::new(Page::default);

pub struct PageAssets;

impl Assets<Wry> for PageAssets {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        PAGE.file(key.as_ref())
    }

    /// The app never lists its files.
    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(iter::empty())
    }

    fn csp_hashes(&self, _html_path: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(iter::once(CspHash::Script(PAGE.script_hash())))
    }
}
