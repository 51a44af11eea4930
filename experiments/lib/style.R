# One style for every figure: 7 inches wide at most, and 8-point text. Whatever colour tells, line
# type, shape or position tells too.

page_width <- 7
paper_font <- "DejaVu Sans"
paper_blue <- "#357BA2"

theme_paper <- function() {
  theme_bw(base_size = 8, base_family = paper_font) + theme(
    axis.text = element_text(size = 6.5, colour = "grey15"),
    strip.text = element_text(size = 8),
    strip.background = element_blank(),
    panel.grid.minor = element_blank(),
    panel.grid.major = element_line(colour = "grey93", linewidth = 0.25),
    legend.position = "top",
    legend.margin = margin(),
    legend.box.spacing = unit(2, "pt"),
    plot.title = element_text(size = 8),
    plot.tag = element_text(size = 9)
  )
}

# A logarithmic axis of sites, marked in powers of ten.
scale_x_sites <- function(name = "Number of sites, k", ...) {
  scale_x_log10(name, breaks = 10^(0:9), labels = parse(text = paste0("10^", 0:9)), ...)
}

# Tags the panels of a patchwork (a), (b) and so on.
tag_panels <- function() plot_annotation(tag_levels = "a", tag_prefix = "(", tag_suffix = ")")
