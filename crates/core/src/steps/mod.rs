//! Every step. A file holds all of one: its syntax, menu items, printing, rules and plan.

macro_rules! steps {
    ($($file:ident,)*) => {
        $(
            mod $file;
            pub use $file::*;
        )*
        pub(crate) const FORMS: &[&[crate::step::Form]] = &[$($file::FORMS),*];
    };
}

// The help and each group of a menu list them in this order.
steps! {
    select_by,
    select_same_shape,
    select,
    duplicate,
    delete,
    copy,
    rename,
    group,
    reparent,
    drop,
    moves,
    rotate,
    scale,
    adjust,
    mirror,
    resize,
    align,
    distribute,
    lay_flat,
    match_points,
    fit_to,
    pivot,
    array,
    replace,
    convert,
    add,
    stamp,
    set_light,
    set_camera,
    aim,
    collider,
    apply_transforms,
    solids,
    fix,
    instance,
    select_faces,
    spread_faces,
    edit_faces,
    join,
    remesh,
    edit_material,
    material,
    merge_materials,
    variant,
    pose,
    clip,
    property,
    hide,
    lock,
    measure,
    measurement,
    view,
    colour_by,
    find,
    finding,
    files,
}
