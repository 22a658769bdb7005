package io.octex.files.formats.hdf5;

import io.jhdf.AbstractNode;
import io.jhdf.api.Dataset;
import io.jhdf.object.message.FilterPipelineMessage;
import io.octex.files.io.OpenFile;
import java.util.Map;
import java.util.Set;

/**
 * The HDF5 filters that are read. The library has LZ4 and bitshuffle too, but their decompressor
 * reads out of bounds on a damaged chunk (CVE-2025-12183), and would give heap memory for vectors.
 */
final class Hdf5Filters {
  static final int LZF = 32_000;

  private static final int GZIP = 1;
  private static final int SHUFFLE = 2;
  private static final int FLETCHER32 = 3;
  private static final Set<Integer> READ = Set.of(GZIP, SHUFFLE, FLETCHER32, LZF);

  private static final Map<Integer, String> NAMES =
      Map.of(
          4, "szip",
          6, "scale-offset",
          32_001, "Blosc",
          32_004, "LZ4",
          32_008, "bitshuffle",
          32_015, "Zstandard");

  private Hdf5Filters() {}

  /** Looks only at the dataset's header, so that no chunk is touched. */
  static void check(OpenFile file, Dataset dataset) {
    for (FilterPipelineMessage pipeline :
        ((AbstractNode) dataset).getHeader().getMessagesOfType(FilterPipelineMessage.class)) {
      for (FilterPipelineMessage.FilterInfo filter : pipeline.getFilters()) {
        if (!READ.contains(filter.getId())) {
          throw file.invalid(
              "'"
                  + dataset.getName()
                  + "' uses the filter "
                  + NAMES.getOrDefault(filter.getId(), Integer.toString(filter.getId()))
                  + ", which is not read; save it with gzip, lzf or no compression");
        }
      }
    }
  }
}
