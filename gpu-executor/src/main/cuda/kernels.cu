// All kernels, compiled as one module. Each named step has a counterpart of the same name in the
// CPU engine, and both give the same bits.
#include "blurred.cuh"
#include "exact.cuh"
#include "far.cuh"
#include "landmarks.cuh"
#include "lists.cuh"
#include "neighbors.cuh"
#include "passing.cuh"
#include "regions.cuh"
#include "scan.cuh"
#include "search.cuh"
#include "sketcher.cuh"
#include "sort.cuh"
