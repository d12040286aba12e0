// Each benchmark checks its answers, and prints a Markdown table.
#pragma once

namespace warpsieve::bench {

void run_tiers();
void run_sweep();
void run_limits();
void run_scatter();
void run_search();
void run_sort();
void run_marking();
void run_divergence();
void run_soak();
void run_pi_forecast();
void run_mertens_forecast();

}  // namespace warpsieve::bench
