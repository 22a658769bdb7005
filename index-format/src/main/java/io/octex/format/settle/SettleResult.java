package io.octex.format.settle;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What one run of a build does with the upserts. Each number counts ids.
 *
 * @param settlement the name of the file that a commit is to name; empty if there is no log
 * @param settled those that it settles and the live version had not
 * @param overwritten those of them for which the input has another row, or none
 * @param dropped the rows among those that searches show now, and that the input lacks
 * @param remaining those that stay in force
 * @param holds why the build must be held back, if it must
 * @param losses the columns that remaining rows lack, in a line each
 * @param overrides the names of the deletes that an upsert has overridden, by id
 */
public record SettleResult(
    Optional<String> settlement,
    long settled,
    long overwritten,
    long dropped,
    long remaining,
    List<String> holds,
    List<String> losses,
    Map<String, List<String>> overrides) {}
