package io.octex.server.route;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** A state, and the backends that have some of it. */
record Route(State state, List<Offer> offers) {
  Route only(Predicate<Offer> usable) {
    return new Route(state, offers.stream().filter(usable).toList());
  }

  boolean has(Backend backend) {
    return offers.stream().anyMatch(offer -> offer.backend().equals(backend));
  }

  boolean isWhole() {
    return cover(offer -> 0).isPresent();
  }

  /** The shards that no backend has. */
  List<Integer> missing() {
    Set<Integer> present = new HashSet<>();
    offers.forEach(offer -> present.addAll(offer.shards()));
    return IntStream.range(0, state.shards()).boxed().filter(s -> !present.contains(s)).toList();
  }

  /**
   * Chooses backends that together have each shard exactly once. It prefers those of least cost,
   * and chooses among equals at random.
   */
  Optional<List<Offer>> cover(ToIntFunction<Offer> cost) {
    // Costs change meanwhile, so each is read once.
    record Bid(Offer offer, int cost) {}
    List<Bid> bids = new ArrayList<>();
    offers.forEach(offer -> bids.add(new Bid(offer, cost.applyAsInt(offer))));
    Collections.shuffle(bids, ThreadLocalRandom.current());
    bids.sort(Comparator.comparingInt(Bid::cost));
    Map<List<Integer>, Offer> cheapest = new LinkedHashMap<>();
    bids.forEach(bid -> cheapest.putIfAbsent(bid.offer().shards(), bid.offer()));
    List<Offer> chosen = new ArrayList<>();
    return extend(chosen, new BitSet(), cheapest.values()) ? Optional.of(chosen) : Optional.empty();
  }

  /** It backtracks only if the backends divide the shards in several ways, such as 0/2 and 0/3. */
  private boolean extend(List<Offer> chosen, BitSet covered, Collection<Offer> groups) {
    int next = covered.nextClearBit(0);
    if (next >= state.shards()) {
      return true;
    }
    for (Offer group : groups) {
      if (group.shards().contains(next) && group.shards().stream().noneMatch(covered::get)) {
        chosen.add(group);
        group.shards().forEach(covered::set);
        if (extend(chosen, covered, groups)) {
          return true;
        }
        chosen.remove(chosen.size() - 1);
        group.shards().forEach(covered::clear);
      }
    }
    return false;
  }
}
