//! The bytes of a run, and who owns them afterwards.

use mlirplay_api::convention::{Fate, Memory};
use mlirplay_targets::Target;
use mlirplay_tests::{Server, request};
use mlirplay_values::layout::Role;

use crate::inspect;
use crate::programs::{CONSUMER, CONSUMER_ARGS, DANGLING, OWNERS, TWICE};
use crate::signatures::Echo;

fn fates(memory: &Memory) -> Vec<Fate> {
    memory.ownership.iter().map(|ownership| ownership.fate).collect()
}

#[tokio::test]
async fn every_kind_of_owner_is_told_apart() {
    let server = Server::start().await;
    for target in Target::ALL {
        let memory = inspect(&server, request(OWNERS, target, &["[1, 2, 3, 4]", "2"])).await.memory;
        let seen: Vec<_> =
            memory.ownership.iter().map(|it| (it.slot, it.fate, it.alias_of, it.free.clone())).collect();
        let expected = [
            (0, Fate::Unchanged, None, vec![]),
            (2, Fate::Fresh, None, vec![Role::Allocated]),
            (3, Fate::Alias, Some(2), vec![]),
            (4, Fate::Alias, Some(0), vec![]),
            (5, Fate::Global, None, vec![]),
            (6, Fate::Fresh, None, vec![Role::Allocated, Role::Descriptor]),
        ];
        assert_eq!(seen, expected, "{target}");
        assert_eq!((memory.heap.allocations, memory.heap.leaked), (3, 0), "{target}");
        let (fresh, block) = (&memory.buffers[1], memory.ownership[1].block.unwrap());
        assert_eq!(
            (fresh.allocated, fresh.aligned % 256, block.size),
            (Some(block.start), 0, 16 + 256),
            "{target}"
        );

        let memory = inspect(&server, request(CONSUMER, target, &CONSUMER_ARGS)).await.memory;
        assert_eq!(fates(&memory), [Fate::Unchanged, Fate::Written, Fate::Freed], "{target}");
        assert_eq!(memory.buffers[0].contents, ["1", "2", "3", "4", "5"]);
        assert_eq!((memory.buffers[0].offset, &memory.buffers[0].strides[..]), (4, &[-2][..]));

        let memory = inspect(
            &server,
            request(DANGLING, target, &["1"]).with_options(|options| options.checked = false),
        )
        .await
        .memory;
        assert_eq!(fates(&memory), [Fate::DeadStack], "{target}");
    }
}

#[tokio::test]
async fn what_is_neither_freed_nor_returned_has_leaked() {
    let source = "
        func.func @leak(%n: index) -> memref<3xi8> {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %kept = memref.alloc() : memref<3xi8>
          scf.for %i = %c0 to %n step %c1 {
            %lost = memref.alloc() : memref<5xi64>
            %freed = memref.alloc() : memref<7xi8>
            memref.dealloc %freed : memref<7xi8>
          }
          return %kept : memref<3xi8>
        }";
    let server = Server::start().await;
    for (target, count) in Target::ALL.into_iter().zip([5000, 2, 1]) {
        // The optimiser would remove the allocations.
        let memory = inspect(
            &server,
            request(source, target, &[&count.to_string()])
                .with_options(|options| (options.opt_level, options.checked) = (0, false)),
        )
        .await
        .memory;
        assert_eq!(fates(&memory), [Fate::Fresh]);
        let heap = memory.heap;
        assert_eq!((heap.allocations, heap.leaked, heap.leaked_bytes), (2 * count + 1, count, 40 * count));
        assert!(heap.leaks.iter().all(|leak| leak.size == 40));
    }
}

#[tokio::test]
async fn a_bare_result_is_freed_by_its_one_pointer() {
    let server = Server::start().await;
    for target in Target::ALL {
        let run = inspect(
            &server,
            request(TWICE, target, &["iota"]).with_options(|options| options.bare_pointers = true),
        )
        .await;
        assert_eq!(run.outcome.results[0].elements, ["0", "2", "4", "6"]);
        assert_eq!(
            (run.memory.ownership[1].fate, &run.memory.ownership[1].free[..]),
            (Fate::Fresh, &[Role::Aligned][..])
        );
    }
}

#[tokio::test]
async fn the_result_struct_has_its_targets_offsets_and_padding() {
    let server = Server::start().await;
    let source = Echo::of_all(&["i8", "memref<?xf32>", "vector<3xi16>"]).source();
    for (target, size, offsets) in [
        (Target::X86_64, 56, [0, 1, 8, 16, 24, 32, 40, 48, 54]),
        (Target::Wasm32, 32, [0, 1, 4, 8, 12, 16, 20, 24, 30]),
    ] {
        let memory =
            inspect(&server, request(&source, target, &["-2", "[1, 2, 3]", "[4, 5, 6]"])).await.memory;
        let results = memory.diagrams.last().unwrap();
        assert_eq!(results.size, size);
        assert_eq!(results.fields.iter().map(|field| field.offset).collect::<Vec<_>>(), offsets);
        let pointer = format!("{:#x}", memory.buffers[0].aligned);
        let values: Vec<_> = results.fields.iter().map(|field| field.value.as_str()).collect();
        assert_eq!(values, ["-2", "", &pointer, &pointer, "0", "3", "1", "[4, 5, 6]", ""]);
        assert_eq!([&results.fields[0].bytes, &results.fields[7].bytes], ["fe", "04 00 05 00 06 00"]);
    }
}
