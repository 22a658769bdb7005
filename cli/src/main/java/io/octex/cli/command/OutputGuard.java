package io.octex.cli.command;

import io.octex.cli.option.FilterOptions;
import io.octex.cli.option.QueryOptions;
import io.octex.cli.query.Queries;
import io.octex.hadoop.HadoopFileSystems;
import io.octex.lattice.data.InvalidInputException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.PathMatcher;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.jspecify.annotations.Nullable;

/**
 * Refuses an output that is one of a command's inputs, or lies inside one. It would overwrite the
 * input now, or be read as a part of it the next time.
 */
final class OutputGuard {
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:/");

  private final String output;
  private final Configuration hadoop;

  OutputGuard(String output, Configuration hadoop) {
    this.output = output;
    this.hadoop = hadoop;
  }

  /** Also checks each of the queries' files, since a link among them may lead anywhere. */
  OutputGuard refuse(QueryOptions options, Queries queries, FilterOptions filters)
      throws IOException {
    refuse("--queries", options.location).refuse("--query-ids", options.ids);
    for (String file : queries.files()) {
      refuse("--queries", file);
    }
    return refuse("--allow", filters.allow).refuse("--deny", filters.deny);
  }

  /** The location is a file, a folder or a glob, or null if the flag was not given. */
  OutputGuard refuse(String flag, @Nullable String location) throws IOException {
    if (location == null || location.isEmpty()) {
      return this;
    }
    Path input;
    Path written;
    try {
      input = qualify(location);
      written = qualify(output);
    } catch (IllegalArgumentException | UnsupportedFileSystemException e) {
      return this; // Whatever opens the location says what is wrong with it.
    }
    // Both forms are checked: a link may lead into the input, or lie inside it and lead out.
    if (covers(input, written) || covers(followLinks(input), followLinks(written))) {
      throw new InvalidInputException(
          "the output "
              + output
              + " lies on or in "
              + flag
              + " "
              + location
              + "; write it elsewhere");
    }
    return this;
  }

  private Path qualify(String text) throws IOException {
    Path path = SCHEME.matcher(text).lookingAt() ? new Path(text) : new Path(null, null, text);
    return HadoopFileSystems.of(path, hadoop).makeQualified(path);
  }

  private boolean covers(Path input, Path written) throws IOException {
    if (!HadoopFileSystems.of(input, hadoop)
        .getUri()
        .equals(HadoopFileSystems.of(written, hadoop).getUri())) {
      return false;
    }
    String name = input.toUri().getPath();
    return Stream.iterate(written, Objects::nonNull, Path::getParent)
        .map(path -> path.toUri().getPath())
        .anyMatch(glob(name).or(name::equals));
  }

  /**
   * Matches a Hadoop glob with Java's matcher, which negates a class with ! and whose ** needs at
   * least one folder.
   */
  private static Predicate<String> glob(String pattern) {
    try {
      PathMatcher matcher =
          FileSystems.getDefault()
              .getPathMatcher("glob:" + pattern.replace("[^", "[!").replace("/**/", "{/,/**/}"));
      return path -> matcher.matches(java.nio.file.Path.of(path));
    } catch (PatternSyntaxException e) {
      return path -> false;
    }
  }

  /** Resolves the part of a local path that exists. */
  private static Path followLinks(Path path) throws IOException {
    URI uri = path.toUri();
    if (!"file".equals(uri.getScheme())) {
      return path;
    }
    java.nio.file.Path file = java.nio.file.Path.of(uri.getPath());
    java.nio.file.Path present =
        Stream.iterate(file, Objects::nonNull, java.nio.file.Path::getParent)
            .filter(each -> Files.isRegularFile(each) || Files.isDirectory(each))
            .findFirst()
            .orElseThrow();
    return new Path(
        "file", null, present.toRealPath().resolve(present.relativize(file)).toString());
  }
}
