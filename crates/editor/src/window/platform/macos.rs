//! Files from Finder, and quitting by the Dock, the menu or a logout.
//!
//! winit passes on neither, and allows no application delegate but its own. So the two Apple events are
//! handled directly, and the menu's Quit is pointed here. AppKit sets its own handlers just before it
//! announces the launch, and delivers the first files just after, so that is when they are replaced.

#![expect(unsafe_code)]

use std::cell::OnceCell;

use objc2::rc::Retained;
use objc2::runtime::{AnyObject, NSObject};
use objc2::{DefinedClass, MainThreadMarker, MainThreadOnly, define_class, msg_send, sel};
use objc2_app_kit::{NSApplication, NSApplicationWillFinishLaunchingNotification};
use objc2_foundation::{NSAppleEventDescriptor, NSAppleEventManager, NSNotification, NSNotificationCenter};

use crate::window::desktop::OpenedFiles;

// kCoreEventClass, kAEOpenDocuments, kAEQuitApplication, keyDirectObject and typeAEList.
const CORE_EVENTS: u32 = u32::from_be_bytes(*b"aevt");
const OPEN_DOCUMENTS: u32 = u32::from_be_bytes(*b"odoc");
const QUIT: u32 = u32::from_be_bytes(*b"quit");
const DIRECT_OBJECT: u32 = u32::from_be_bytes(*b"----");
const LIST: u32 = u32::from_be_bytes(*b"list");

pub struct AppleEvents(&'static Handler);

impl AppleEvents {
    pub fn listen(files: OpenedFiles) -> Self {
        let main_thread = MainThreadMarker::new().expect("the window runs on the main thread");
        let handler = Handler::alloc(main_thread).set_ivars(State { files, context: OnceCell::new() });
        // SAFETY: this is the signature of NSObject's `init`.
        let handler: Retained<Handler> = unsafe { msg_send![super(handler), init] };
        // AppKit doesn't retain handlers, observers or targets, so this one is never freed.
        let handler: &'static Handler = Box::leak(Box::new(handler));
        // SAFETY: the handler has this method, which takes a notification, and lives for ever.
        unsafe {
            NSNotificationCenter::defaultCenter().addObserver_selector_name_object(
                handler,
                sel!(willFinishLaunching:),
                Some(NSApplicationWillFinishLaunchingNotification),
                None,
            );
        }
        Self(handler)
    }

    /// winit has made its menu by now. Its Quit would end the process without a question.
    pub fn note_window(&self, context: &egui::Context) {
        self.0.ivars().context.get_or_init(|| context.clone());
        let menu_bar = NSApplication::sharedApplication(self.0.mtm()).mainMenu();
        let Some(menu) = menu_bar.and_then(|bar| bar.itemArray().firstObject()?.submenu()) else { return };
        for item in menu.itemArray().iter().filter(|item| item.action() == Some(sel!(terminate:))) {
            // SAFETY: the handler has this method, which takes the sender, and lives for ever.
            unsafe {
                item.setTarget(Some(self.0));
                item.setAction(Some(sel!(askToQuit:)));
            }
        }
    }
}

struct State {
    files: OpenedFiles,
    context: OnceCell<egui::Context>,
}

define_class!(
    // SAFETY: NSObject asks nothing of its subclasses, and `Handler` has no `Drop`.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    #[name = "PluckAppleEventHandler"]
    #[ivars = State]
    struct Handler;

    // SAFETY: each method has the signature that AppKit documents for its kind of callback.
    impl Handler {
        #[unsafe(method(willFinishLaunching:))]
        fn will_finish_launching(&self, _: &NSNotification) {
            self.replace_handlers();
        }

        #[unsafe(method(openDocuments:withReply:))]
        fn open_documents(&self, event: &NSAppleEventDescriptor, _: Option<&NSAppleEventDescriptor>) {
            self.take_files(event);
        }

        #[unsafe(method(quit:withReply:))]
        fn quit(&self, _: &NSAppleEventDescriptor, _: Option<&NSAppleEventDescriptor>) {
            self.request_close();
        }

        #[unsafe(method(askToQuit:))]
        fn ask_to_quit(&self, _: Option<&AnyObject>) {
            self.request_close();
        }
    }
);

impl Handler {
    fn replace_handlers(&self) {
        let manager = NSAppleEventManager::sharedAppleEventManager();
        for (event, method) in
            [(OPEN_DOCUMENTS, sel!(openDocuments:withReply:)), (QUIT, sel!(quit:withReply:))]
        {
            // SAFETY: the handler has these methods, which take an event and a reply, and lives for ever.
            unsafe {
                manager.setEventHandler_andSelector_forEventClass_andEventID(self, method, CORE_EVENTS, event)
            };
        }
    }

    fn take_files(&self, event: &NSAppleEventDescriptor) {
        let documents = event.paramDescriptorForKeyword(DIRECT_OBJECT);
        let Some(list) = documents.and_then(|documents| documents.coerceToDescriptorType(LIST)) else {
            return;
        };
        // Such lists count from 1.
        let path_at = |index| list.descriptorAtIndex(index)?.fileURLValue()?.to_file_path();
        self.ivars().files.add((1..=list.numberOfItems()).filter_map(path_at));
        if let Some(context) = self.ivars().context.get() {
            context.request_repaint();
        }
    }

    /// The window takes this as a click on its close button, and asks about unsaved work.
    fn request_close(&self) {
        if let Some(context) = self.ivars().context.get() {
            context.send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }
}
