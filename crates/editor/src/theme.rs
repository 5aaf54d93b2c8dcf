//! The look: one dark theme, one accent, and the icon font.

use std::sync::Arc;

use egui::{Color32, CornerRadius, FontFamily, FontId, Margin, RichText, Stroke, TextStyle, vec2};
use pluck_core::node_kind::NodeKind;

pub use lucide_icons::Icon;

pub const fn rgb([r, g, b]: [u8; 3]) -> Color32 {
    Color32::from_rgb(r, g, b)
}

pub const ACCENT: Color32 = rgb(pluck_render::ACCENT);
pub const VIEWPORT: Color32 = rgb(pluck_render::BACKGROUND);
pub const AXES: [Color32; 3] =
    [rgb(pluck_render::AXIS_COLORS[0]), rgb(pluck_render::AXIS_COLORS[1]), rgb(pluck_render::AXIS_COLORS[2])];
pub const BAR: Color32 = rgb([27, 29, 33]);
pub const PANEL: Color32 = rgb([34, 37, 42]);
pub const RAISED: Color32 = rgb([41, 44, 50]);
pub const FIELD: Color32 = rgb([23, 25, 28]);
pub const CONTROL: Color32 = rgb([52, 56, 63]);
pub const HOVER: Color32 = rgb([64, 69, 78]);
pub const LINE: Color32 = rgb([55, 59, 66]);
pub const SELECTED: Color32 = rgb([84, 62, 35]);
pub const ACTIVE: Color32 = rgb([122, 81, 30]);
pub const TEXT: Color32 = rgb([222, 225, 230]);
pub const WEAK: Color32 = rgb([152, 158, 168]);
pub const FAINT: Color32 = rgb([104, 110, 120]);
pub const WARNING: Color32 = rgb([240, 208, 96]);
pub const ERROR: Color32 = rgb([244, 118, 112]);

pub fn install(context: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    let icons = egui::FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES);
    fonts.font_data.insert("icons".into(), Arc::new(icons));
    let text_fonts = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    fonts.families.insert(
        FontFamily::Name("icons".into()),
        std::iter::once("icons".into()).chain(text_fonts).collect(),
    );
    context.set_fonts(fonts);
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        let sizes = [
            (TextStyle::Body, 13.5),
            (TextStyle::Button, 13.5),
            (TextStyle::Small, 12.0),
            (TextStyle::Heading, 18.0),
        ];
        style.text_styles.extend(sizes.map(|(role, size)| (role, FontId::proportional(size))));
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.menu_margin = Margin::same(6);
        style.spacing.scroll = egui::style::ScrollStyle {
            foreground_color: true,
            dormant_handle_opacity: 0.25,
            active_handle_opacity: 0.35,
            interact_handle_opacity: 0.6,
            dormant_background_opacity: 0.0,
            active_background_opacity: 0.0,
            floating_width: 4.0,
            ..egui::style::ScrollStyle::thin()
        };
        paint(&mut style.visuals);
    });
}

fn paint(visuals: &mut egui::Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = RAISED;
    visuals.window_stroke = Stroke::new(1.0, HOVER);
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.extreme_bg_color = FIELD;
    visuals.weak_text_color = Some(WEAK);
    visuals.hyperlink_color = ACCENT;
    visuals.warn_fg_color = WARNING;
    visuals.error_fg_color = ERROR;
    visuals.slider_trailing_fill = true;
    visuals.selection.bg_fill = ACTIVE;
    visuals.selection.stroke = Stroke::new(1.0, Color32::from_rgb(255, 214, 160));
    visuals.text_cursor.stroke.color = ACCENT;
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    widgets.noninteractive.fg_stroke.color = TEXT;
    let states = [
        (&mut widgets.inactive, CONTROL),
        (&mut widgets.hovered, HOVER),
        (&mut widgets.active, HOVER),
        (&mut widgets.open, HOVER),
    ];
    for (state, fill) in states {
        state.bg_fill = fill.lerp_to_gamma(FAINT, 0.4);
        state.weak_bg_fill = fill;
        state.fg_stroke.color = if fill == HOVER { Color32::WHITE } else { TEXT };
        state.bg_stroke = Stroke::NONE;
        state.corner_radius = CornerRadius::same(4);
        state.expansion = 0.0;
    }
}

pub fn icon_of(kind: NodeKind) -> Icon {
    match kind {
        NodeKind::Surface => Icon::Box,
        NodeKind::Strokes => Icon::Spline,
        NodeKind::Camera => Icon::Video,
        NodeKind::Light => Icon::Lightbulb,
        NodeKind::Collider => Icon::SquareDashed,
        NodeKind::Joint => Icon::Bone,
        NodeKind::Measurement => Icon::Ruler,
        NodeKind::View => Icon::Bookmark,
        NodeKind::Findings => Icon::Flag,
        NodeKind::Empty => Icon::Axis3d,
        NodeKind::File => Icon::FileBox,
        NodeKind::OtherScene => Icon::Clapperboard,
        NodeKind::Group => Icon::Folder,
    }
}

pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

pub fn icon(icon: Icon) -> RichText {
    RichText::new(icon.unicode()).font(icon_font(15.0))
}

/// One that is off still takes its room.
pub fn tick(is_on: bool) -> RichText {
    icon(Icon::Check).color(if is_on { ACCENT } else { Color32::TRANSPARENT })
}

pub fn paint_icon(painter: &egui::Painter, centre: egui::Pos2, icon: Icon, size: f32, color: Color32) {
    painter.text(centre, egui::Align2::CENTER_CENTER, icon.unicode(), icon_font(size), color);
}

/// The frame of a panel or a bar.
pub fn panel(fill: Color32, margin: Margin) -> egui::Frame {
    egui::Frame::new().fill(fill).inner_margin(margin)
}

/// The frame of something that floats over the viewport.
pub fn card() -> egui::Frame {
    panel(RAISED, Margin::symmetric(12, 8)).corner_radius(8).stroke(Stroke::new(1.0, HOVER))
}

pub fn space_as_menu(ui: &mut egui::Ui) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().button_padding.x = 6.0;
}

pub fn caption(text: &str) -> RichText {
    RichText::new(text.to_uppercase()).size(11.0).color(WEAK).extra_letter_spacing(0.8)
}

/// What an empty field says. It slants, so that it doesn't pass for something that was typed.
pub fn hint(text: impl Into<String>) -> RichText {
    RichText::new(text).color(FAINT).italics()
}

/// The button that does what a dialog is for.
pub fn primary_button(text: &str) -> egui::Button<'static> {
    egui::Button::new(RichText::new(text).color(Color32::WHITE)).fill(Color32::from_rgb(176, 100, 16))
}

/// A button that shows only an icon. `name` is what a screen reader says.
pub fn icon_button(ui: &mut egui::Ui, glyph: Icon, name: &str, on: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(vec2(28.0, 26.0), egui::Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, ui.is_enabled(), on, name));
    if on || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 5, if on { SELECTED } else { HOVER });
    }
    let color = if on { ACCENT } else { TEXT };
    paint_icon(ui.painter(), rect.center(), glyph, 16.0, color);
    response
}

/// Text on a dark plate that stays within the clip rectangle, for labels over the picture.
pub fn paint_tag(painter: &egui::Painter, at: egui::Pos2, align: egui::Align2, text: String) {
    let within = painter.clip_rect();
    let galley = painter.layout(text, FontId::proportional(13.0), TEXT, 420.0);
    let plate = align.anchor_size(at, galley.size() + vec2(14.0, 8.0));
    let plate = plate.translate((within.max - plate.max).min(egui::Vec2::ZERO));
    let plate = plate.translate((within.min - plate.min).max(egui::Vec2::ZERO));
    painter.rect_filled(plate, 5, BAR.gamma_multiply(0.92));
    painter.galley(plate.min + vec2(7.0, 4.0), galley, TEXT);
}
