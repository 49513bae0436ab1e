# The boot helper follows its list, which is only a hint: missing or damaged, it changes no result.
cat > Runs.java <<'END'
public class Runs {
    public static void main(String[] args) {
        System.out.println("ran");
    }
}
END
compile Runs.java
mkdir -p bin lib/tenure
cp "$TENURE" bin
cp "$BUILD"/lib/tenure/{libjvm.so,"boot-$RELEASE.list"} lib/tenure
list=lib/tenure/boot-$RELEASE.list
expect_match $list '^java/lang/System initPhase2 \(ZZ\)I$'
sed '1,/^$/d' $list > for-jars
expect_match for-jars '^java/util/jar/JarFile '

printf 'no/Such run ()V\njava/lang/String nothing ()V\njava/lang/Runnable run ()V\n[[ \n \n\0\377 x\njava/lang/Long' > $list
expect_status 0 bin/tenure Runs
expect_match out '^ran$'

rm $list
expect_status 0 bin/tenure Runs
expect_match out '^ran$'
