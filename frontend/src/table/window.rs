//! Which rows or columns of a scrolled table are in sight.

use std::ops::Range;

/// Browsers cannot lay out much longer boxes, so past this a pixel of scrolling moves further.
const LONGEST: f64 = 8e6;
/// Cells drawn beyond each edge, so that scrolling shows no gap before the next render.
const MARGIN: f64 = 160.0;

/// All lengths are in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    pub count: usize,
    pub cell: f64,
    pub header: f64,
    pub viewport: f64,
}

impl Axis {
    fn natural_length(self) -> f64 {
        self.header + self.count as f64 * self.cell
    }

    pub fn length(self) -> f64 {
        self.natural_length().min(LONGEST)
    }

    fn scale(self) -> f64 {
        if self.natural_length() <= LONGEST {
            return 1.0;
        }
        (self.natural_length() - self.viewport) / (LONGEST - self.viewport)
    }

    /// The cells to draw, and where their table starts.
    pub fn window(self, scroll: f64) -> (Range<usize>, f64) {
        let scroll = scroll.min(self.length() - self.viewport).max(0.0);
        let from = scroll * self.scale();
        let cell_at = |pixel: f64| ((pixel / self.cell) as usize).min(self.count);
        let first = cell_at(from - MARGIN);
        (first..cell_at(from + self.viewport + MARGIN + self.cell), scroll - from + first as f64 * self.cell)
    }

    /// The scroll position nearest to `scroll` that shows the cell.
    pub fn revealing(self, cell: usize, scroll: f64) -> f64 {
        let start = cell as f64 * self.cell;
        (scroll * self.scale()).max(start + self.cell + self.header - self.viewport).min(start) / self.scale()
    }
}
