# The posterior's Hellinger distance to the truth against k, beside the rate of the corollaries.
# The true trees are those of the paper's figures.

taxa <- c(4, 7)
mu <- 0.2
replicates <- replicates_or(30)
priors <- c(kingman = "Kingman prior", uniform = "Uniform prior")
trees <- lapply(c(kingman = "kingman", uniform = "uniform"), function(prior) {
  grow_trees(taxa, prior, seed = settings$seed)
})
true_tree <- function(cell) trees[[cell$prior]][[paste0("n", cell$n)]]

table <- measure_grid(
  cells(
    prior = names(priors), n = taxa, mu = mu, k = as.integer(10^(1:5)),
    replicate = seq_len(replicates)
  ),
  function(cell) {
    tree <- true_tree(cell)
    params <- c(list(rate = mu), if (cell$prior == "uniform") list(branch = "exp(1)"))
    name <- sprintf("%s-n%d-mu%g", cell$prior, cell$n, mu)
    fit <- simulated_fit(
      tree, cell$k, cell$replicate, name, "JC2", params, prior = cell$prior, ess = 200
    )
    distances <- hellinger(tree, tree_draws(fit, n = 200), "JC2", list(rate = mu))
    bounds <- contraction_bounds(tree, "JC2", cell$prior, log(cell$k), 1, 2, 1, params)
    data.frame(
      m = bounds$m, mean_squared_distance = mean(distances^2), rate = exp(bounds$log_epsilon),
      log_sites_needed = bounds$log_sites_needed, converged = check_convergence(fit)$converged
    )
  }
)

means <- do.call(rbind, lapply(split(table, table[c("prior", "n", "k")]), function(rows) {
  squares <- rows$mean_squared_distance
  cbind(
    rows[1, c("prior", "n", "k", "m", "rate")], mean = mean(squares),
    se = sd(squares) / sqrt(nrow(rows))
  )
}))
by_prior <- list(
  facet_wrap(~prior, labeller = as_labeller(priors)),
  scale_x_sites(),
  scale_colour_manual("Leaves, n", values = c("grey15", paper_blue)),
  scale_shape_manual("Leaves, n", values = c(16, 17)),
  theme_paper()
)

distance <- ggplot(means, aes(k, sqrt(mean))) +
  geom_line(
    aes(y = rate, linetype = "Rate of the corollaries, C = 1, \u03b2 = 2"),
    means[means$n == taxa[1], ]
  ) +
  geom_line(aes(colour = factor(n))) +
  geom_point(aes(colour = factor(n), shape = factor(n))) +
  scale_linetype_manual(NULL, values = "22") +
  scale_y_log10(
    "Root mean squared\nHellinger distance", labels = scales::label_number(drop0trailing = TRUE)
  ) +
  by_prior
scaled <- ggplot(means, aes(k, k * mean, colour = factor(n))) +
  geom_hline(aes(yintercept = m / 4, colour = factor(n)), linetype = "12") +
  geom_line() +
  geom_linerange(aes(ymin = k * (mean - 2 * se), ymax = k * (mean + 2 * se)), na.rm = TRUE) +
  geom_point(aes(shape = factor(n))) +
  scale_y_continuous("k \u00d7 mean squared distance\n(dotted: m / 4)") +
  expand_limits(y = 0) +
  by_prior +
  theme(legend.position = "none")

save_figure("contraction", distance / scaled + tag_panels(), table, height = 4.6, provenance = c(
  "model: JC2", paste("replicates:", replicates), "rate: epsilon_k for C = 1, beta = 2, delta = 1"
))
