// Stands in for the CUDA header, so that the real kernel source compiles and runs on the host.
#pragma once

#include "shim/device_api.hpp"
#include "shim/host_api.hpp"
