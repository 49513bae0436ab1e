// Bytecode in a layer's modules obeys their reads and exports, also those added later, and the layer can unload.
import java.lang.module.*;
import java.lang.ref.WeakReference;
import java.util.*;

public class ModuleLayers extends ClassFile {
    ModuleLayers() { super("Made"); }

    static ModuleFinder finder(ModuleDescriptor... descriptors) {
        Map<String, ModuleReference> references = new HashMap<>();
        for (ModuleDescriptor descriptor : descriptors)
            references.put(descriptor.name(), new ModuleReference(descriptor, null) {
                @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
            });
        return new ModuleFinder() {
            public Optional<ModuleReference> find(String name) { return Optional.ofNullable(references.get(name)); }
            public Set<ModuleReference> findAll() { return new HashSet<>(references.values()); }
        };
    }

    static ClassFile user(String name) {
        ClassFile c = new ClassFile(name);
        return c.method(PUBLIC | STATIC, "run", "()Ljava/lang/Object;", LDC_W, c.type("lib/Api"), ARETURN);
    }

    static WeakReference<?> useLayer() throws Exception {
        Loader loader = new Loader(new ClassFile("lib/Api"), user("app/A"), user("app/B"), user("app/C"));
        ModuleFinder finder = finder(ModuleDescriptor.newModule("app").exports("app").build(),
                ModuleDescriptor.newModule("lib").version("1.2").packages(Set.of("lib")).build());
        Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of("app", "lib"));
        ModuleLayer.Controller controller = ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), name -> loader);
        Module app = controller.layer().findModule("app").get(), lib = controller.layer().findModule("lib").get();
        show("at first", () -> loader.initialize("app.A").getMethod("run").invoke(null));
        controller.addReads(app, lib);
        show("read", () -> loader.initialize("app.B").getMethod("run").invoke(null));
        controller.addExports(lib, "lib", app);
        show("exported", () -> loader.initialize("app.C").getMethod("run").invoke(null));
        show("failed before", () -> loader.initialize("app.A").getMethod("run").invoke(null));
        show("cast", () -> (String) (Object) java.lang.reflect.Array.newInstance(loader.initialize("lib.Api"), 0));
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Exception {
        WeakReference<?> loader = useLayer();
        for (int i = 0; i < 3; i++) System.gc();
        System.out.println("unloaded: " + loader.refersTo(null));
    }
}
