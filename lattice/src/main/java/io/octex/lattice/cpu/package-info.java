/**
 * The engine in plain Java, for hosts without a GPU. It also defines what the kernels must compute,
 * and the GPU tests compare them with it bit for bit.
 */
package io.octex.lattice.cpu;
