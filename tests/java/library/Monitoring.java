// The beans that monitoring code calls without asking first: contention, thresholds, options, commands and compilation.
// options: -Xss2m -XX:MaxTenuringThreshold=7
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import java.util.concurrent.*;
import javax.management.*;

public class Monitoring {
    static byte[] kept;

    static void contention() throws Exception {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        System.out.println(threads.isThreadContentionMonitoringEnabled() + " " + threads.getThreadInfo(Thread.currentThread().getId()).getBlockedTime()); // prints: false -1
        threads.setThreadContentionMonitoringEnabled(true);
        Object lock = new Object();
        Thread other = new Thread(() -> { synchronized (lock) { java.util.concurrent.locks.LockSupport.park(); } });
        synchronized (lock) {
            other.start();
            while (other.getState() != Thread.State.BLOCKED) Thread.sleep(1);
            Thread.sleep(60);
        }
        while (other.getState() != Thread.State.WAITING) Thread.sleep(1);
        Thread.sleep(30);
        ThreadInfo info = threads.getThreadInfo(other.getId());
        System.out.println((info.getBlockedTime() >= 50) + " " + (info.getWaitedTime() >= 25)); // prints: true true
        other.interrupt();
    }

    static void thresholds() throws Exception {
        BlockingQueue<String> heard = new LinkedBlockingQueue<>();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((note, unused) -> heard.add(note.getType()), null, null);
        MemoryPoolMXBean old = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()).findFirst().get();
        System.gc();
        long limit = old.getUsage().getUsed() + (8 << 20);
        old.setUsageThreshold(limit);
        System.out.println(old.isUsageThresholdExceeded()); // prints: false
        kept = new byte[16 << 20];
        System.gc();
        System.out.println(heard.take() + " " + old.getUsageThresholdCount()); // prints: java.management.memory.threshold.exceeded 1
        old.setCollectionUsageThreshold(limit);
        System.gc();
        System.out.println(heard.take()); // prints: java.management.memory.collection.threshold.exceeded
    }

    static void options() {
        HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : new String[] {"ThreadStackSize", "MaxTenuringThreshold", "ObjectAlignmentInBytes"})
            System.out.print(vm.getVMOption(name).getValue() + " " + vm.getVMOption(name).getOrigin() + ", ");
        System.out.println(vm.getVMOption("MaxHeapSize").getValue()); // prints: 2048 VM_CREATION, 7 VM_CREATION, 8 DEFAULT, 67108864
        vm.setVMOption("HeapDumpPath", "elsewhere");
        System.out.println(vm.getVMOption("HeapDumpPath").getValue() + " " + vm.getDiagnosticOptions().isEmpty()); // prints: elsewhere false
        try {
            vm.getVMOption("NoSuchOption");
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage()); // prints: VM option "NoSuchOption" does not exist
        }
    }

    public static void main(String[] args) throws Exception {
        contention();
        thresholds();
        options();
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        Object dump = server.invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "threadPrint",
                new Object[] {new String[0]}, new String[] {String[].class.getName()});
        System.out.println(dump.toString().contains("Monitoring.main")); // prints: true
        System.out.println(ManagementFactory.getCompilationMXBean().getTotalCompilationTime() >= 0); // prints: true
    }
}
