//! How many of a scan's points are at each distance from the model.

use egui::{Align2, FontId, Rect, Sense, Ui, pos2, vec2};
use pluck_core::findings::{List, Scale};
use pluck_core::text::grouped;
use pluck_core::units::Lengths;

use crate::theme;

pub(super) fn show(ui: &mut Ui, list: &List, lengths: Lengths) {
    let Some((far, near)) =
        list.findings.histogram.split_last().filter(|(_, near)| near.len() + 1 == Scale::BINS)
    else {
        return;
    };
    let (total, tolerance) = (near.iter().sum::<usize>().max(1), list.findings.tolerance * list.scale());
    let percent = near[7..11].iter().sum::<usize>() as f64 / total as f64 * 100.0;
    ui.label(format!("{percent:.1}% of {} points lie within {}", grouped(total), lengths.length(tolerance)));

    let size = vec2(ui.available_width(), (ui.available_height() - 26.0).clamp(70.0, 170.0));
    let (whole, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Histogram of the distances"));
    let (plot, painter) = (whole.with_max_y(whole.bottom() - 16.0), ui.painter());
    let (width, most) = (plot.width() / near.len() as f32, near.iter().copied().max().unwrap_or(0).max(1));
    for (bin, &count) in near.iter().enumerate().filter(|&(_, &count)| count > 0) {
        // By the root, or one wall that is off would not show beside all that are not.
        let height = ((count as f32 / most as f32).sqrt() * plot.height()).max(1.0);
        let bar = Rect::from_min_size(
            pos2(plot.left() + bin as f32 * width, plot.bottom() - height),
            vec2(width - 1.0, height),
        );
        painter.rect_filled(bar, 1, theme::rgb(Scale::colour_of(bin)));
    }
    painter.hline(plot.x_range(), plot.bottom(), (1.0, theme::FAINT));
    for times in [-3.0_f32, 0.0, 3.0] {
        let at = pos2(plot.center().x + times * 2.0 * width, plot.bottom() + 2.0);
        let label = if times == 0.0 {
            "0".into()
        } else {
            format!("{}{}", if times < 0.0 { "−" } else { "+" }, lengths.length(3.0 * tolerance))
        };
        painter.text(at, Align2::CENTER_TOP, label, FontId::proportional(11.0), theme::WEAK);
    }
    let note = format!("Heights go by the root of the count. {} more are not near the model.", grouped(*far));
    ui.label(egui::RichText::new(note).small().weak());
}
