/**
 * A thin, typed layer over the CUDA driver, and the only package that calls JCuda. It knows nothing
 * of indexes, and each piece of device memory has one owner that frees it.
 */
package io.octex.gpu.cuda;
