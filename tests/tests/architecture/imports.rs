//! Which file of a crate uses an item of which other. Tests are left out, and a re-export is no use.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

/// The segments of a path, such as that of a module from its crate's root.
type Segments = Vec<String>;

pub struct Crate(BTreeMap<Segments, Module>);

#[derive(Default)]
struct Module {
    file: PathBuf,
    children: Vec<String>,
    /// What each name that a `use` brings in stands for.
    aliases: BTreeMap<String, Segments>,
    mentions: Vec<Segments>,
}

impl Visit<'_> for Module {
    fn visit_item_mod(&mut self, module: &ItemMod) {
        if module.content.is_none() && !module.attrs.iter().any(|attribute| attribute.path().is_ident("cfg"))
        {
            self.children.push(module.ident.to_string());
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_use(&item.tree, Vec::new(), !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.mentions.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}

impl Module {
    fn add_use(&mut self, tree: &UseTree, mut path: Segments, is_reexport: bool) {
        let (last, alias) = match tree {
            UseTree::Path(step) => {
                return self.add_use(&step.tree, [path, vec![step.ident.to_string()]].concat(), is_reexport);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.add_use(it, path.clone(), is_reexport));
            }
            UseTree::Name(name) => (name.ident.to_string(), None),
            UseTree::Rename(renamed) => (renamed.ident.to_string(), Some(renamed.rename.to_string())),
            UseTree::Glob(_) => ("*".to_owned(), None),
        };
        path.extend((last != "self").then_some(last));
        self.aliases.insert(alias.unwrap_or_else(|| path[path.len() - 1].clone()), path.clone());
        self.mentions.extend((!is_reexport).then_some(path));
    }
}

impl Crate {
    pub fn read(source_folder: &Path) -> Self {
        let (mut modules, mut pending) = (BTreeMap::new(), vec![Segments::new()]);
        while let Some(path) = pending.pop() {
            let stem = source_folder.join(path.join("/"));
            let candidates =
                [stem.join("lib.rs"), stem.join("main.rs"), stem.join("mod.rs"), stem.with_extension("rs")];
            let mut module = Module {
                file: candidates.into_iter().find(|file| file.exists()).unwrap(),
                ..Module::default()
            };
            module.visit_file(&syn::parse_file(&fs::read_to_string(&module.file).unwrap()).unwrap());
            pending.extend(
                module.children.iter().map(|child| [&path[..], std::slice::from_ref(child)].concat()),
            );
            modules.insert(path, module);
        }
        Self(modules)
    }

    pub fn files(self) -> impl Iterator<Item = PathBuf> {
        self.0.into_values().map(|module| module.file)
    }

    pub fn files_in_cycles(&self) -> Vec<PathBuf> {
        let imports: BTreeMap<_, _> = self.0.keys().map(|path| (path, self.imports_of(path))).collect();
        let reaches_itself = |start: &Segments| {
            let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
            while let Some(next) = pending.pop() {
                pending.extend(imports[next].iter().filter(|&imported| seen.insert(imported)));
            }
            seen.contains(start)
        };
        self.0
            .iter()
            .filter(|(path, _)| reaches_itself(path))
            .map(|(_, module)| module.file.clone())
            .collect()
    }

    fn imports_of(&self, module: &Segments) -> BTreeSet<Segments> {
        let definers = self.0[module].mentions.iter().filter_map(|path| self.definer(module, path));
        definers.filter(|definer| definer != module).collect()
    }

    /// The module that defines the item which `path` names in `from`. `None` for a module, or another crate's item.
    fn definer(&self, from: &Segments, path: &[String]) -> Option<Segments> {
        let mut current = from.clone();
        for (at, segment) in path.iter().enumerate() {
            let module = &self.0[&current];
            let is_child = module.children.contains(segment);
            // A module may share its name with a function that it exports, and a crate with one of its items.
            let is_meant =
                |meant: &&Segments| if is_child { at + 1 == path.len() } else { meant[0] != *segment };
            let alias = module.aliases.get(segment).filter(is_meant);
            match (segment.as_str(), alias) {
                ("crate", _) => current.clear(),
                ("super", _) => drop(current.pop()),
                ("self", _) => {}
                ("*", _) => return Some(current),
                (_, Some(meant)) => return self.definer(&current, &[meant, &path[at + 1..]].concat()),
                _ if is_child => current.push(segment.clone()),
                _ => return (at > 0).then_some(current),
            }
        }
        None
    }
}
