# Time glmnet on the problem that solvers_peers.py wrote into a folder, and write the fit there.
# Usage: Rscript solvers_glmnet.R FOLDER N P L ALPHA THRESHOLD REPEATS
suppressMessages(library(glmnet))
args <- commandArgs(trailingOnly = TRUE)
numbers <- as.numeric(args[-1])
n <- numbers[1]; p <- numbers[2]; count <- numbers[3]; alpha <- numbers[4]
read <- function(name, size) readBin(file.path(args[1], name), "double", size)
x <- matrix(read("X", n * p), n, p)
y <- read("y", n)

# glmnet divides the ridge term by sd(y), so lambda and alpha are converted to match our objective.
factor <- alpha + (1 - alpha) * sqrt(mean((y - mean(y))^2))
lambda <- read("lambdas", count) * factor
settings <- list(thresh = numbers[5], maxit = 1e8)
if ("control" %in% names(formals(glmnet))) settings <- list(control = settings)
run <- function(...) glmnet(x, y, alpha = alpha / factor, lambda = lambda, standardize = FALSE, ...)

# The first calls load code, which must not be timed.
for (i in 1:3) glmnet(x[, 1:2], y)
cpu <- function() sum(proc.time()[1:2])

best <- Inf
for (type in if (p <= n) c("covariance", "naive") else "naive") {
  for (i in seq_len(numbers[6])) {
    cpu_start <- cpu()
    start <- Sys.time()
    attempt <- do.call(run, c(settings, type.gaussian = type))
    # The CPU clock ticks in milliseconds, so short runs are better measured by the wall clock.
    seconds <- min(as.numeric(Sys.time() - start, units = "secs"), cpu() - cpu_start + 0.001)
    if (seconds < best) { best <- seconds; fit <- attempt }
    if (seconds > 1) break
  }
  if (best > 1) break
}
writeBin(c(best, as.vector(as.matrix(fit$beta))), file.path(args[1], "result"))
