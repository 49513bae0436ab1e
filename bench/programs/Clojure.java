// jars: clojure
/** Starts Clojure, which compiles and runs sequences, persistent maps, protocols, macros and transactions. */
public class Clojure {
    static final String SCRIPT = """
        (require '[clojure.string :as text])
        (set-agent-send-off-executor! (java.util.concurrent.Executors/newCachedThreadPool)) ; So that it can be repeated.
        (defprotocol Shape (area [shape]))
        (defrecord Square [side] Shape (area [_] (* side side)))
        (defrecord Triangle [base height] Shape (area [_] (/ (* base height) 2)))
        (defmulti describe class)
        (defmethod describe Long [n] (str "whole " n))
        (defmethod describe :default [n] (str "other " n))
        (defmacro unless [test & body] `(if ~test nil (do ~@body)))
        (defn collatz [n] (count (take-while #(not= 1 %) (iterate #(if (even? %) (quot % 2) (inc (* 3 %))) n))))

        (println (describe (reduce + (map area (for [i (range 5000)] (if (odd? i) (->Square i) (->Triangle (inc i) 3)))))))
        (println (apply max-key collatz (range 1 2000)))
        (println (take 5 (sort-by (juxt (comp - val) key) (frequencies (map #(mod (* % %) 1009) (range 50000))))))
        (println (count (reduce #(assoc-in %1 [(mod %2 100) %2] (str %2)) {} (range 20000))))
        (let [total (ref 0)]
          (run! deref (doall (for [_ (range 4)] (future (dotimes [i 500] (dosync (alter total + i)))))))
          (unless false (println (text/upper-case (describe @total)))))
        (shutdown-agents)
        """;

    public static void main(String[] args) {
        clojure.main.main(new String[] {"-e", "(do " + SCRIPT + ")"});
    }
}
