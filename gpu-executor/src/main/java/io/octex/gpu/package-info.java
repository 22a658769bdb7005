/**
 * The GPU engine: the host code that keeps shards in GPU memory and launches the kernels of {@code
 * src/main/cuda}. It implements the interfaces of {@code io.octex.lattice.engine}, and gives the
 * same bits as the CPU engine.
 */
package io.octex.gpu;
