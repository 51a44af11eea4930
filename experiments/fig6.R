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

# The independent runs of a posterior stand end to end, parted by dashed lines.
trace_panel <- function(traces, title) {
  traces$place <- ave(traces$draw, traces$replicate, FUN = seq_along)
  starts <- traces[traces$draw == 1 & traces$run > 1, ]
  ggplot(traces, aes(place, log_likelihood, group = run)) +
    geom_vline(aes(xintercept = place - 0.5), starts, linetype = "22", linewidth = 0.3) +
    geom_line(colour = paper_blue, linewidth = 0.2) +
    facet_wrap(~ paste("Data set", replicate), nrow = 1, scales = "free") +
    scale_y_continuous(labels = scales::label_comma(style_negative = "minus")) +
    labs(x = "Draw after warm-up, run after run", y = "Log-likelihood", title = title) +
    theme_paper()
}

kingman <- attr(traced_study("kingman"), "traces")
uniform <- attr(traced_study("uniform"), "traces")
plot <- trace_panel(kingman, "(a) Kingman prior") / trace_panel(uniform, "(b) Uniform prior")
table <- rbind(kingman, uniform)
table$log_likelihood <- sprintf("%.3f", table$log_likelihood)
save_figure("fig6", plot, table, height = 3.8, provenance = "model: JC2")
