package io.octex.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.gpu.GpuTensors;
import io.octex.gpu.cuda.Driver;
import io.octex.lattice.data.InvalidInputException;
import io.octex.lattice.data.Limits;
import io.octex.lattice.data.Parallel;
import io.octex.lattice.engine.QueryVectors;
import io.octex.runtime.EngineChoice;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.OpenOptions;
import io.octex.runtime.RowReader;
import io.octex.runtime.SearchOptions;
import io.octex.wire.ArrowRequest;
import io.octex.wire.ArrowRows;
import io.octex.wire.FilterCache;
import io.octex.wire.JsonOutput;
import io.octex.wire.ReadAnswer;
import io.octex.wire.ReadRequest;
import io.octex.wire.SearchFields;
import io.octex.wire.SearchRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** An index in Python's process. It takes the server's requests. */
public final class LocalIndex implements AutoCloseable {
  /** An answer must fit one array. */
  private static final long MOST_COLUMN_BYTES = 1 << 30;

  private static final Executor SEARCHERS =
      Executors.newCachedThreadPool(Parallel.daemons("octex-python"));

  /**
   * They last as long as the process, as do the contexts of the libraries whose tensors they read.
   */
  private static final Map<Integer, GpuTensors> TENSORS = new ConcurrentHashMap<>();

  private final OctexIndex index;
  private final FilterCache filters = new FilterCache();
  private volatile boolean closed;

  private LocalIndex(OctexIndex index) {
    this.index = index;
  }

  /** Its result is the index. */
  public static Job open(String arguments) throws IOException {
    Arguments given = new Arguments(arguments);
    return Job.start(
        "load",
        Job.NEW_THREAD,
        progress -> new LocalIndex(OctexIndex.open(given.index(), options(given))));
  }

  /**
   * Its result is {@link Found}.
   *
   * @param request an Arrow stream with a row for each query, but without their vectors
   * @param vectors the address of their float32 values
   * @param dimension 0 if the queries are stored ids
   * @param gpu the one that has the vectors, or -1
   * @param room the address of a {@link Found.Room}
   */
  public Job startSearch(byte[] request, long vectors, int dimension, int gpu, long room) {
    return Job.start(
        "search", SEARCHERS, progress -> search(request, vectors, dimension, gpu, room));
  }

  /**
   * As {@link #startSearch}, within this call. Each object that Python gets or asks costs it
   * microseconds, so there is no job if the search has found hits like those of an earlier one.
   */
  public @Nullable Job searchNow(
      byte[] request, long vectors, int dimension, int gpu, long room, @Nullable Found earlier) {
    Job job =
        Job.start(
            "search",
            Driver::keepingContext,
            progress -> search(request, vectors, dimension, gpu, room));
    return earlier != null && job.result() instanceof Found found && found.isLike(earlier)
        ? null
        : job;
  }

  /** Copies so many bytes of an array into a tensor. */
  public Job fill(int gpu, long tensor, long array, int bytes) {
    return Job.start(
        "copy",
        Driver::keepingContext,
        progress -> {
          tensorsOn(gpu).fill(tensor, Found.numPyArray(array, bytes, 1));
          return null;
        });
  }

  private Found search(byte[] request, long vectors, int dimension, int gpu, long address) {
    SearchFields fields = ArrowRequest.read(ByteBuffer.wrap(request), SearchFields.unlimited());
    SearchRequest search =
        dimension == 0 ? fields.check(filters) : fields.checkWithoutVectors(filters);
    SearchOptions options = search.options().withMaxColumnBytes(MOST_COLUMN_BYTES);
    Found.Room room = Found.Room.at(address, search.queries(), options.k());
    try {
      if (dimension == 0) {
        return new Found(index.searchByIds(search.ids(), options), room, false);
      }
      InvalidInputException.checkRange("the dimension", dimension, 1, Limits.MAX_DIMENSION);
      QueryVectors queries =
          gpu >= 0
              ? tensorsOn(gpu).queries(vectors, search.queries(), dimension)
              : QueryVectors.of(
                  Found.numPyArray(vectors, search.queries(), dimension * Float.BYTES)
                      .asFloatBuffer(),
                  dimension);
      return new Found(index.search(queries, options, room.ids(), room.distances()), room, true);
    } catch (IllegalStateException e) {
      // Another thread may have closed the index since Python checked.
      InvalidInputException.check(!closed, "the index is closed");
      throw e;
    }
  }

  private static GpuTensors tensorsOn(int gpu) {
    return TENSORS.computeIfAbsent(gpu, GpuTensors::new);
  }

  /** Takes the kind and the body of a server's read. Its result is that answer's Arrow stream. */
  public Job read(String kind, byte[] json) {
    return Job.start(
        "read",
        Driver::keepingContext,
        progress -> {
          ReadRequest request = Arguments.read(ReadRequest.Kind.valueOf(kind), json, filters);
          ReadAnswer answer =
              index
                  .states()
                  .read(null, rows -> request.answer(rows, RowReader.MAX_BYTES))
                  .orElseThrow(() -> new InvalidInputException("the index is closed"));
          ByteArrayOutputStream stream = new ByteArrayOutputStream();
          ArrowRows.write(answer, false, stream);
          return stream.toByteArray();
        });
  }

  /** It fails if the index cannot be brought up to date. */
  public Job refresh() {
    return Job.start(
        "refresh",
        Job.NEW_THREAD,
        progress -> {
          String failure = index.refresh().failure();
          if (failure != null) {
            throw new IOException(failure);
          }
          return null;
        });
  }

  /** As JSON. */
  public String version() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    JsonOutput.writeObject(bytes, json -> JsonOutput.writeVersion(json, index.status()));
    return bytes.toString(UTF_8);
  }

  @Override
  public void close() {
    closed = true;
    Driver.keepingContext(index::close);
  }

  private static OpenOptions options(Arguments given) {
    OpenOptions options = OpenOptions.defaults().withHadoop(given.hadoop(new Configuration()));
    options = given.choice("engine", EngineChoice.class).map(options::withEngine).orElse(options);
    options = given.text("build").map(options::withBuild).orElse(options);
    options =
        given.number("refresh").map(LocalIndex::interval).map(options::withRefresh).orElse(options);
    options = given.flag("audits").map(options::withAudits).orElse(options);
    options = given.integer("threads").map(options::withThreads).orElse(options);
    options = given.integers("devices").map(options::withDevices).orElse(options);
    return given
        .choice("vectors", OpenOptions.Vectors.class)
        .map(options::withVectors)
        .orElse(options);
  }

  private static Duration interval(double seconds) {
    InvalidInputException.check(
        seconds >= 0 && seconds <= Integer.MAX_VALUE,
        "refresh must be 0 or more seconds, not " + seconds);
    return Duration.ofMillis((long) Math.ceil(seconds * 1e3));
  }
}
