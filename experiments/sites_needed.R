# The number of sites at which a true tree first has support 0.5, against its number of leaves.
# Each replicate is a nested sequence of true trees, with one stream of sites on each. The mean over
# trees is infinite, as a branch can be arbitrarily short, so the figure shows medians.

taxa <- c(4, 6, 8, 11, 16, 23, 32, 45, 64)
mu <- 0.05
level <- 0.5
ladder <- round(10^seq(0, 7, by = 0.5))
trees <- replicates_or(15)
# These order statistics hold the median with a probability of at least 95%, given 6 trees or more.
ranks <- c(max(qbinom(0.025, trees, 0.5), 1), min(trees + 1 - qbinom(0.025, trees, 0.5), trees))

supports_at <- function(prior, n, rung) {
  run_study(
    paste(prior, n, rung, sep = "-"),
    prior = prior, taxa = n, sites = ladder[rung], rates = mu, replicates = trees, fresh_trees = TRUE
  )
}

# Where a curve of support first reaches the level, linearly in log k. 0 and Inf stand for below and
# beyond the sizes that were tried.
crossing <- function(k, support) {
  first <- match(TRUE, support >= level)
  if (is.na(first)) {
    return(Inf)
  }
  if (first == 1) {
    return(if (k[1] == 1) 1 else 0)
  }
  exp(approx(support[first - 1:0], log(k[first - 1:0]), level)$y)
}

# Widens a range of the ladder until censoring leaves the median and its interval known.
search_sites <- function(prior, n, rung) {
  rungs <- rung
  repeat {
    rows <- do.call(rbind, lapply(rungs, function(rung) as.data.frame(supports_at(prior, n, rung))))
    curves <- split(rows, rows$replicate)
    k <- vapply(curves, function(curve) crossing(curve$k, curve$support), 0)
    bounds <- sort(k)[ranks]
    if (bounds[2] == Inf && max(rungs) < length(ladder)) {
      rungs <- c(rungs, max(rungs) + 1)
    } else if (bounds[1] == 0) {
      rungs <- c(min(rungs) - 1, rungs)
    } else {
      break
    }
  }
  data.frame(
    prior, n, mu,
    replicate = seq_len(trees), k = pmin(pmax(k, min(rows$k)), max(rows$k)),
    censored = ifelse(k == 0, "below", ifelse(k == Inf, "above", "no")),
    converged = vapply(curves, function(curve) all(curve$converged), NA),
    median = median(k), lower = bounds[[1]], upper = bounds[[2]], row.names = NULL
  )
}

# The search for each n starts just below the last median.
search_prior <- function(prior) {
  found <- NULL
  for (n in taxa) {
    start <- if (is.null(found)) 100 else found$median[nrow(found)]
    found <- rbind(found, search_sites(prior, n, findInterval(start, ladder)))
  }
  found
}

# Both laws have two parameters, and are fitted to the logs of the medians.
fit_laws <- function(medians) {
  medians <- medians[is.finite(medians$median), ]
  laws <- list(Polynomial = lm(log(median) ~ log(n), medians), Exponential = lm(log(median) ~ n, medians))
  grid <- data.frame(n = exp(seq(log(min(taxa)), log(max(taxa)), length.out = 60)))
  do.call(rbind, lapply(names(laws), function(law) {
    data.frame(
      prior = medians$prior[1], law, grid, k = exp(predict(laws[[law]], grid)),
      slope = coef(laws[[law]])[[2]], error = sigma(laws[[law]])
    )
  }))
}

table <- rbind(search_prior("kingman"), search_prior("uniform"))
medians <- table[table$replicate == 1, ]
curves <- do.call(rbind, lapply(split(medians, medians$prior), fit_laws))
fits <- curves[!duplicated(curves[c("prior", "law")]), ]
fits$label <- sprintf(
  ifelse(fits$law == "Polynomial", "k %%prop%% n^'%.2f'", "k %%prop%% e^{'%.3f'*n}"), fits$slope
)
fits$label <- sprintf("%s*', residual SD of log k %.2f'", fits$label, fits$error)

plot <- ggplot(table, aes(n, k)) +
  geom_point(
    aes(x = n * 1.14^((replicate - 0.5) / trees - 0.5), shape = censored),
    colour = "grey60", size = 0.7, stroke = 0.3
  ) +
  geom_line(aes(linetype = law), curves, colour = paper_blue, linewidth = 0.45) +
  geom_linerange(aes(y = NULL, ymin = lower, ymax = upper), medians, linewidth = 0.4) +
  geom_point(aes(y = median), medians, size = 1.4) +
  geom_text(
    aes(x = min(taxa), y = Inf, label = label, vjust = ifelse(law == "Polynomial", 1.6, 3.1)), fits,
    hjust = 0, size = 2.4, parse = TRUE, family = paper_font
  ) +
  facet_wrap(~prior, labeller = as_labeller(c(kingman = "Kingman prior", uniform = "Uniform prior"))) +
  scale_x_log10("Number of leaves, n", breaks = 2^(2:6)) +
  scale_y_log10(
    "Sites, k, at which support first reaches 0.5",
    breaks = 10^(0:7), labels = parse(text = paste0("10^", 0:7))
  ) +
  scale_shape_manual(
    "One true tree",
    values = c(no = 16, above = 2, below = 6), breaks = c("no", "above", "below"),
    labels = c(no = "at k", above = "above k", below = "below k")
  ) +
  scale_linetype_manual("Fit to the medians", values = c(Polynomial = "solid", Exponential = "22")) +
  guides(shape = guide_legend(order = 1, override.aes = list(size = 1.3))) +
  theme_paper()

save_figure("sites_needed", plot, table, height = 3.3, provenance = c(
  "model: JC2", paste("replicates:", trees),
  sprintf("%s fit, %s: slope %.4f, residual sd %.3f", fits$law, fits$prior, fits$slope, fits$error)
))
