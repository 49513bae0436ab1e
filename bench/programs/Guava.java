// jars: guava
import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Multiset;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.Table;
import com.google.common.collect.TreeMultiset;
import com.google.common.collect.TreeRangeSet;
import com.google.common.eventbus.EventBus;
import com.google.common.eventbus.Subscribe;
import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;
import java.util.Random;

/** Uses Guava's collections, cache, hashing and event bus. */
public class Guava {
    final Multiset<String> words = TreeMultiset.create();

    @Subscribe
    public void count(String line) {
        Splitter.on(',').trimResults().omitEmptyStrings().split(line).forEach(words::add);
    }

    public static void main(String[] args) {
        Guava counter = new Guava();
        EventBus bus = new EventBus();
        bus.register(counter);
        LoadingCache<Integer, String> names = CacheBuilder.newBuilder().maximumSize(1_000).recordStats()
            .build(CacheLoader.from(n -> Hashing.murmur3_128().hashInt(n).toString().substring(0, 3)));
        BloomFilter<CharSequence> seen = BloomFilter.create(Funnels.stringFunnel(StandardCharsets.UTF_8), 2_000);
        Table<Integer, Integer, String> table = HashBasedTable.create();
        RangeSet<Integer> ranges = TreeRangeSet.create();
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            String name = names.getUnchecked(random.nextInt(1_500));
            bus.post(name + " , ," + i % 10);
            seen.put(name);
            table.put(i % 100, i % 77, name);
            int start = random.nextInt(100_000);
            ranges.add(Range.closedOpen(start, start + 5));
        }
        System.out.println(counter.words.elementSet().size() + " " + names.stats().hitCount() + " " + seen.approximateElementCount());
        System.out.println(ImmutableSortedSet.copyOf(table.row(7).values()).first() + " " + ranges.asRanges().size());
    }
}
