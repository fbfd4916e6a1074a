//! What is worked out from a workspace, a root or a resource on first use, and then shared by every thread.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

type Shared = Arc<dyn Any + Send + Sync>;

/// Holds one value of each type, so that later layers can keep theirs without being named here.
#[derive(Default)]
pub(crate) struct Memo(Mutex<Vec<(TypeId, Arc<OnceLock<Shared>>)>>);

impl Memo {
    /// Other threads wait while `make` runs, so it must not start parallel work.
    pub fn get<T: Send + Sync + 'static>(&self, make: impl FnOnce() -> T) -> Arc<T> {
        let value = self.slot(TypeId::of::<T>()).get_or_init(|| Arc::new(make())).clone();
        value.downcast().unwrap_or_else(|_| unreachable!("each value is stored under its own type"))
    }

    fn slot(&self, of: TypeId) -> Arc<OnceLock<Shared>> {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match slots.iter().find(|(other, _)| *other == of) {
            Some((_, slot)) => slot.clone(),
            None => slots.push_mut((of, Arc::default())).1.clone(),
        }
    }
}

/// A copy starts empty, since its holder may be about to change.
impl Clone for Memo {
    fn clone(&self) -> Memo {
        Memo::default()
    }
}
