# The paper's grid (its appendix A.1), and the figures that are drawn from it.

paper_taxa <- c(4, 7, 10, 13, 16)
traced_cells <- data.frame(n = 16, mu = 0.2, k = 1e5, replicate = 1:3)

# A study, with the lines of its file as the attribute `csv`.
run_study <- function(name, ...) {
  remember(name, {
    file <- work_file(paste0(name, ".csv"))
    study <- support_study(
      ...,
      seed = settings$seed, sampler_seed = settings$sampler_seed, threads = settings$threads,
      keep_data = settings$keep_data, out = file
    )
    structure(study, csv = readLines(file))
  })
}

paper_grid <- function(prior) {
  save_trees(paste0("true-trees-", prior), grow_trees(paper_taxa, prior, seed = settings$seed))
  run_study(
    prior,
    prior = prior, taxa = paper_taxa, sites = 10^(0:5), rates = 0.2 / 2^(4:0),
    replicates = replicates_or(100), trace = traced_cells
  )
}

save_grid_figure <- function(name, plot, study, height) {
  save_figure(name, plot, attr(study, "csv"), height, provenance = attr(study, "provenance"))
}

curves_figure <- function(name, prior) {
  study <- paper_grid(prior)
  thresholds <- autoplot(study, "threshold") +
    labs(x = "Number of sites, k, at which mean support first reaches 0.5") +
    theme_paper()
  plot <- (autoplot(study) + theme_paper()) / thresholds +
    plot_layout(heights = c(2.3, 1)) + tag_panels()
  save_grid_figure(name, plot, study, height = 5)
}

replicates_figure <- function(name, prior) {
  study <- paper_grid(prior)
  save_grid_figure(name, autoplot(study, "replicates") + theme_paper(), study, height = 6.6)
}
