package io.octex.wire;

import io.octex.lattice.data.Hits;
import io.octex.runtime.Answer;

/** One request's queries within an answer that several may share: from first up to end. */
public record AnswerPart(Answer answer, int first, int end) {
  public static AnswerPart whole(Answer answer) {
    return new AnswerPart(answer, 0, answer.hits().queries());
  }

  public int queries() {
    return end - first;
  }

  /** Where the part's hits begin among all of the answer's. */
  public int firstHit() {
    return hitsBefore(first);
  }

  public int endHit() {
    return hitsBefore(end);
  }

  private int hitsBefore(int query) {
    Hits hits = answer.hits();
    return query == hits.queries() ? hits.total() : hits.start(query);
  }
}
