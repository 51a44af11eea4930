# Log-likelihoods after warm-up, for three data sets in the grid's hardest cell.

traced_study <- function(prior) {
  if (settings$name == "paper") {
    return(paper_grid(prior))
  }
  cell <- traced_cells[1, ]
  run_study(
    prior,
    prior = prior, taxa = cell$n, sites = cell$k, rates = cell$mu,
    replicates = min(replicates_or(3), 3), trace = traced_cells
  )
}

trace_panel <- function(traces, title) {
  ggplot(traces, aes(draw, log_likelihood, colour = factor(run))) +
    geom_line(linewidth = 0.15) +
    facet_wrap(~ paste("Data set", replicate), nrow = 1, scales = "free") +
    scale_colour_viridis_d("Run", option = "mako", end = 0.75) +
    scale_y_continuous(labels = scales::label_comma(style_negative = "minus")) +
    guides(colour = guide_legend(override.aes = list(linewidth = 0.8))) +
    labs(x = "Draw after warm-up", y = "Log-likelihood", title = title) +
    theme_paper() +
    theme(legend.position = "right")
}

kingman <- attr(traced_study("kingman"), "traces")
uniform <- attr(traced_study("uniform"), "traces")
plot <- trace_panel(kingman, "Kingman prior") / trace_panel(uniform, "Uniform prior") + tag_panels()
table <- rbind(kingman, uniform)
table$log_likelihood <- sprintf("%.3f", table$log_likelihood)
save_figure("fig6", plot, table, height = 4.2, provenance = "model: JC2")
